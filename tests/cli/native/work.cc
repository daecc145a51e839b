// Nearly all the time goes to two nested inlined functions, however the samples fall.
#include <ctime>

namespace shapes {
namespace {
inline __attribute__((always_inline)) unsigned stir(unsigned seed)
{
    for (int i = 0; i < 1000000; i++) {
        seed = seed * 1664525 + 1013904223;
        asm volatile("" : "+r"(seed));
    }
    return seed;
}
} // namespace

template <typename Number> struct Mixer {
    Number state;

    __attribute__((always_inline)) void step(int salt) { state = stir(state + salt); }
};

__attribute__((noinline)) unsigned spin(int salt)
{
    Mixer<unsigned> mixer{1};

    while (std::clock() < CLOCKS_PER_SEC / 5)
        mixer.step(salt);
    return mixer.state;
}
} // namespace shapes
