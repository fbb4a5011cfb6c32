// An NVRTC of version MAJOR for the architectures ARCHS, whose output is the target that it was given.
#include <stdio.h>
#include <string.h>

static const int archs[] = {ARCHS}, count = sizeof archs / sizeof *archs;
static char target[64];

int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 0; }
int nvrtcGetNumSupportedArchs(int *n) { return *n = count, 0; }
int nvrtcGetSupportedArchs(int *list) { return memcpy(list, archs, sizeof archs), 0; }
int nvrtcCreateProgram(void) { return 0; }
int nvrtcDestroyProgram(void) { return 0; }
int nvrtcCompileProgram(void *program, int n, const char **options) {
  int wanted;
  sscanf(strcpy(target, options[0]), "%*[^_]_%d", &wanted);
  for (int k = 0; k < count; k++)
    if (archs[k] == wanted) return 0;
  return 5;
}

#define OUTPUT(kind, format)                                                            \
  int nvrtcGet##kind##Size(void *program, size_t *size) { return *size = 128, 0; }      \
  int nvrtcGet##kind(void *program, char *text) { return sprintf(text, format, target), 0; }
OUTPUT(CUBIN, "CUBIN %s") OUTPUT(PTX, "PTX %s") OUTPUT(ProgramLog, "invalid value for %s")
