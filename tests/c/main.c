#include "world.h"

int main(void) {
    test_scene();
    test_cpu();
    test_shadows();
    test_queries();
    test_explain();
    test_check();
    return 0;
}
