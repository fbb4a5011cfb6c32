// What a fix's kernels know of the step.
#pragma once
#include "tally.h"

// The clock holds, for the step from which the status counts: the steps since the ramps began, their
// length, and the system's count of all the steps that it has ever taken.
#define STEP_PARAMETERS IN(int64, run_clock) STATUS_PARAMETERS
#define RAMP_AT(step) (run_clock[1] > 0 ? (real)(run_clock[0] + (step)) / (real)run_clock[1] : 0)
#define RAMP RAMP_AT(CURRENT_STEP) // from 0 to 1 over the run
#define TICK (run_clock[2] + CURRENT_STEP)

#define FIX_TALLY_PARAMETERS OUT(pfloat, tallies) FLAG(adds_energy) FLAG(adds_virial)
#define FIX_TALLY(i, energy, r, f) \
  if (tallies) add_tally(tallies, i, adds_energy ? (energy) : 0, adds_virial ? (r) : zero3(), f)
