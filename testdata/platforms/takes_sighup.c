// Takes SIGHUP as it is loaded, as UCX does.
#include <signal.h>

static void handle(int number) {}
__attribute__((constructor)) static void take(void) { signal(SIGHUP, handle); }
