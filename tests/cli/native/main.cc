#include <cstdio>

namespace shapes {
unsigned spin(int salt);
}

int main(int count, char **)
{
    std::printf("%u\n", shapes::spin(count));
}
