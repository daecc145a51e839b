unsigned library_work(unsigned x);

static inline __attribute__((always_inline)) unsigned mix(unsigned x)
{
    return x * x * 40503;
}

#ifdef REBUILT
unsigned earlier(unsigned x)
{
    return x * x + x / 7;
}
#endif

__attribute__((noinline)) unsigned hot(unsigned x)
{
    return mix(x) + 1;
}

#ifdef LIBRARY
unsigned library_work(unsigned x)
{
    return mix(x) + 2;
}
#else
int main(int count, char **words)
{
    hot((unsigned)count);
    library_work((unsigned)count);
    return words[0][0];
}
#endif
