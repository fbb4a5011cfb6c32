// Ranks that can read each other's device memory. Each writes only its own; board.go has the protocol.

enum BoardLimits { MOST_MEETING = 32, MOST_SUMS = 16 };

// A board, in ints. It has two notes, which meetings use in turn: a copy of the status, and then some sums.
enum BoardLayout { BOARD_SIGNATURE = 0, BOARD_ARRIVALS = 1, BOARD_ABSENT = 2, BOARD_NOTES = 4, NOTE_WORDS = 36 };
#define BOARD_OF(r) ((volatile GLOBAL int *)boards[r])
#define NOTE_OF(r) (BOARD_OF(r) + BOARD_NOTES + (number & 1) * NOTE_WORDS)
#define SUMS_OF(r) ((volatile GLOBAL coord *)(NOTE_OF(r) + 4))

// A reason to halt, beside those of status.h.
enum BoardReasons { RANK_ABSENT = 1073741824 };

#if ON_HOST
#include <sched.h>
#include <time.h>
#define FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
INLINE int64 nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * (int64)1000000000 + now.tv_nsec;
}
// The awaited rank may need this very core.
INLINE void give_way(int64 waited) {
  const struct timespec nap = {0, 50000};
  if (waited < 1000000) sched_yield();
  else nanosleep(&nap, 0);
}
#elif defined(__CUDA_ARCH__)
#define FENCE() __threadfence_system()
INLINE int64 nanoseconds(void) { return (int64)clock_ticks(); }
#define give_way(waited)
#else
#define CANNOT_MEET // there is no clock for a deadline, so these ranks meet on the host
#endif

#ifndef CANNOT_MEET
// A long gap between two looks counts as a short one: this process was suspended, or the clock was set.
INLINE int arrives(volatile GLOBAL const int *board, unsigned number, int milliseconds) {
  const int64 longest_gap = 100000000;
  for (int64 waited = 0, last = nanoseconds(); (int)(board[BOARD_ARRIVALS] - number) < 0;) {
    if (waited > milliseconds * (int64)1000000) return 0;
    give_way(waited);
    const int64 now = nanoseconds();
    waited += now < last || now - last > longest_gap ? longest_gap : now - last;
    last = now;
  }
  return 1;
}
#endif

// One group waits until every rank has come this far. Then all have the same status, and the same `count` totals.
// It runs even when halted, since another rank may not know of the halt. After one absence it waits no more.
KERNEL(meet_ranks, IN(int64, boards) VAL(int, ranks) VAL(int, rank) VAL(int, milliseconds) OUT(coord, sums)
                   VAL(int, count) STATUS_PARAMETERS)
#ifndef CANNOT_MEET
  SHARED Status seen[MOST_MEETING];
  SHARED coord terms[MOST_MEETING * MOST_SUMS];
  volatile GLOBAL int *const own = BOARD_OF(rank);
  const unsigned number = own[BOARD_ARRIVALS] + 1u;
  for (int k = LOCAL_ID; k < count; k += GROUP_SIZE) SUMS_OF(rank)[k] = sums[k];
  BARRIER();
  if (LOCAL_ID == 0) {
    NOTE_OF(rank)[0] = status->halted;
    NOTE_OF(rank)[1] = status->reasons;
    NOTE_OF(rank)[2] = status->prune;
    FENCE();
    own[BOARD_ARRIVALS] = number;
  }
  BARRIER();
  for (int r = LOCAL_ID; r < ranks; r += GROUP_SIZE) {
    if (!own[BOARD_ABSENT] && !arrives(BOARD_OF(r), number, milliseconds)) own[BOARD_ABSENT] = 1 + r;
    FENCE();
    seen[r].halted = NOTE_OF(r)[0], seen[r].reasons = NOTE_OF(r)[1], seen[r].prune = NOTE_OF(r)[2];
  }
  BARRIER();
  for (int t = LOCAL_ID; t < ranks * count; t += GROUP_SIZE) terms[t] = SUMS_OF(t / count)[t % count];
  BARRIER();
  for (int k = LOCAL_ID; k < count; k += GROUP_SIZE) {
    coord total = 0;
    for (int r = 0; r < ranks; r++) total += terms[r * count + k];
    sums[k] = total;
  }
  if (LOCAL_ID != 0) return;
  Status all = *status;
  for (int r = 0; r < ranks; r++) {
    if (seen[r].halted < all.halted) all.halted = seen[r].halted;
    if (seen[r].prune > all.prune) all.prune = seen[r].prune;
    all.reasons |= seen[r].reasons;
  }
  if (own[BOARD_ABSENT]) all.halted = 0, all.reasons = RANK_ABSENT;
  *status = all;
#endif
END_KERNEL

KERNEL(read_signatures, IN(int64, boards) OUT(int, signatures))
  FOR_EACH(r) signatures[r] = boards[r] ? BOARD_OF(r)[BOARD_SIGNATURE] : 0;
END_KERNEL

// A row of `pulls` is a message from a peer: the sender, where its records start in its outbox and in the inbox, and
// how many records all rows so far have.
#define PULL_PARAMETERS IN(int64, outboxes) IN(int, pulls)
typedef struct { int sender, from, to; } Pull;

INLINE Pull pull_of(GLOBAL const int *row, int record) {
  int before = 0;
  for (; record >= row[3]; row += 4) before = row[3];
  const Pull pull = {row[0], row[1] + record - before, row[2] + record - before};
  return pull;
}

// A thread copies a piece of a record: 16 bytes if `wide`, else 4.
KERNEL(pull_messages, PULL_PARAMETERS VAL(int, pieces) FLAG(wide) OUT(int, inbox))
  FOR_EACH(t) {
    const Pull pull = pull_of(pulls, t / pieces);
    const int64 from = (int64)pull.from * pieces + t % pieces, to = (int64)pull.to * pieces + t % pieces;
    if (wide) ((GLOBAL index4 *)inbox)[to] = ((GLOBAL const index4 *)outboxes[pull.sender])[from];
    else inbox[to] = ((GLOBAL const int *)outboxes[pull.sender])[from];
  }
END_KERNEL
