#include "base/statistics.h"

#include <math.h>

double statistics_normal_p(double z)
{
    return erfc(fabs(z) / sqrt(2));
}

/* The regularized incomplete beta function, by its hypergeometric series; x must not be close to 1. */
static double incomplete_beta(double a, double b, double x)
{
    double term = 1, sum = 1;

    for (int n = 0; n < 100000 && term > sum * 1e-14; n++) {
        term *= (a + b + n) / (a + 1 + n) * x;
        sum += term;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) * sum / a;
}

double statistics_student_p(double t, double degrees_of_freedom)
{
    double a = degrees_of_freedom / 2, x = degrees_of_freedom / (degrees_of_freedom + t * t);

    if (!(x > 0 && x < 1))
        return x > 0;
    /* The complement takes few terms however many runs there are, but cannot give a tiny result. */
    return x > 0.5 && fabs(t) < 5 ? 1 - incomplete_beta(0.5, a, 1 - x) : incomplete_beta(a, 0.5, x);
}

/* Also for `struct weighted`, which begins with its value. */
static int compare_doubles(const void *left, const void *right, void *context)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

double statistics_discovery_threshold(double *p_values, size_t count, double rate)
{
    size_t rank = count;

    sort_items(p_values, count, sizeof *p_values, compare_doubles, NULL);
    while (rank > 1 && p_values[rank - 1] > rate * (double)rank / (double)count)
        rank--;
    return count ? rate * (double)rank / (double)count : rate;
}

double statistics_weighted_median(struct weighted *items, size_t count)
{
    double remaining = 0;
    size_t at = 0;

    sort_items(items, count, sizeof *items, compare_doubles, NULL);
    for (size_t i = 0; i < count; i++)
        remaining += items[i].weight / 2;
    while (at + 1 < count && (remaining -= items[at].weight) > 0)
        at++;
    return items[at].value;
}
