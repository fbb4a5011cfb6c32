// How a kernel stops the steps that are queued behind it. status.go has the same layout.
typedef struct {
  int base;    // the moment at which this batch of launches starts
  int halted;  // the moment of the kernel that stopped the queue
  int reasons;
  int prune;   // the last step at which the pruned list ran out
  int relist;  // and the full list, if kernels make that again by themselves
  int relistings, dangerous, just_relisted; // how often they have, how often on two steps running, and if on the last
} Status;

#define MOMENTS_PER_STEP 4
#define REBUILD_DUE 1
#define LIST_OVERFLOW 2
#define PARTICLE_LOST 4
#define FORCE_NOT_FINITE 8
#define FIX_ALARM 16

#define STATUS_PARAMETERS OUT(Status, status) VAL(int, moment)
#define CURRENT_STEP ((status->base + moment) / MOMENTS_PER_STEP)

// A halt at this very moment does not count, so a kernel that halts still runs to its end.
#define HALTED (status->halted < status->base + moment)
#define RETURN_IF_HALTED() \
  if (HALTED) return
#define HALT(reason)                           \
  do {                                         \
    if (status->reasons & (reason)) break;     \
    status->halted = status->base + moment;    \
    atomic_or_int(&status->reasons, (reason)); \
  } while (0)
#define LIST_RAN_OUT(relists)                    \
  do {                                           \
    if (relists) status->relist = CURRENT_STEP;  \
    else HALT(REBUILD_DUE);                      \
  } while (0)
