// Preloaded into the ranks, this ends the job if MPI is given a buffer in Go's heap.
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct { const char *first, *last; } arena[256];
static int arenas, watched;

// Only Go reserves memory at an address of its own choice.
void *mmap(void *wanted, size_t bytes, int protection, int flags, int file, off_t offset) {
  char *got = (char *)syscall(SYS_mmap, wanted, bytes, protection, flags, file, offset);
  if (wanted && protection == PROT_NONE && !(flags & MAP_FIXED) && arenas < 256)
    arena[arenas].first = got, arena[arenas++].last = got + bytes;
  return got;
}

static void watch(const char *call, const char *buffer) {
  watched++;
  for (int k = 0; k < arenas; k++)
    if (buffer >= arena[k].first && buffer < arena[k].last) {
      fprintf(stderr, "%s was given Go's memory\n", call);
      _exit(1);
    }
}

#define WATCH(name, to, from, parameters, arguments) \
  int MPI_##name parameters { return watch(#name, to), watch(#name, from), PMPI_##name arguments; }
typedef MPI_Datatype Type;
WATCH(Isend, a, a, (const void *a, int b, Type c, int d, int e, MPI_Comm f, MPI_Request *g), (a, b, c, d, e, f, g))
WATCH(Irecv, a, a, (void *a, int b, Type c, int d, int e, MPI_Comm f, MPI_Request *g), (a, b, c, d, e, f, g))
WATCH(Bcast, a, a, (void *a, int b, Type c, int d, MPI_Comm e), (a, b, c, d, e))
WATCH(Allreduce, b, a, (const void *a, void *b, int c, Type d, MPI_Op e, MPI_Comm f), (a, b, c, d, e, f))
WATCH(Alltoall, d, a, (const void *a, int b, Type c, void *d, int e, Type f, MPI_Comm g), (a, b, c, d, e, f, g))

int MPI_Finalize(void) {
  fprintf(stderr, "watched %d buffers and %d arenas\n", watched, arenas);
  return PMPI_Finalize();
}
