// The loop around an evaluator. Each row has one owner, so sums have a fixed order.
#ifndef ORIENTED
#define ORIENTED 0
#endif
#ifndef CHARGED
#define CHARGED 0
#endif
#if !defined(ONE_LOOP) && defined(FEW_LOOPS)
#define ONE_LOOP 1
#elif !defined(ONE_LOOP)
#define ONE_LOOP 0
#endif
#ifndef RARE_OPTIONS
#define RARE_OPTIONS 0
#endif
#ifndef COMPILED
#define COMPILED 0
#endif
#ifndef RECORD_STRIDE
#define RECORD_STRIDE RECORDS
#endif
#ifndef ORIENTATIONS
#define ORIENTATIONS orientation
#endif
#if PRUNES // on a GPU, whose pruning waits for memory while other warps find forces
#undef SEVERAL_TYPES
#define SEVERAL_TYPES (OPTIONS & MANY_TYPES)
#include "prune_row.h"
#endif
#define OWN(name) JOIN(STYLE, name)
#define RECORDS ((int)(sizeof(OWN(Coefficients)) / sizeof(real) + 3) / 4)

typedef union {
  OWN(Coefficients) named;
  real records[RECORDS][4];
} OWN(Loaded);

// Gives each lane the coefficients for its type. With few types, `by_type` has them all in its lanes.
INLINE void OWN(load_types)(OWN(Loaded) *c, const OWN(Loaded) *by_type, GLOBAL const pfloat4 *table, int own_records,
                            int stride, ints type, int few_types, int options) {
  if (few_types) {
    UNROLL for (int k = 0; k < RECORDS; k++) pick_records(by_type->records[k], type, c->records[k]);
  } else if (options & MANY_TYPES) {
    union { ints vector; int lanes[WIDTH]; } at = {own_records + type * stride};
    UNROLL for (int k = 0; k < RECORDS; k++) gather_records(table + k, at.lanes, c->records[k]);
  }
}

#if !ON_HOST
// It decides for a whole tile, whose gathers can then wait together.
INLINE int OWN(reaches_tile)(const PairInputs *in, Packed own, int i, const int *tile, int own_records, int options) {
  int reaches = 0, type;
  UNROLL for (int k = 0; k < TILE_WIDTH; k++) {
    const int j = options & MARKED_LIST ? tile[k] & INDEX_MASK : tile[k];
    const vec3 r = separation(own, in->position, &j, &in->frame, &type);
    GLOBAL const pfloat4 *row = in->table + (options & MANY_TYPES ? own_records + type * RECORD_STRIDE : 0);
    reaches |= (dot3(r, r) < ((GLOBAL const OWN(Coefficients) *)row)->cutoff2) & (j != i);
  }
  return reaches;
}
#endif

INLINE void OWN(sum_row)(const PairInputs *in, int i, Row row, const int options, real sums[SUM_COUNT]) {
  const Packed own = in->position[i];
  const int own_type = options & MANY_TYPES ? (int)own.w : 0;
  const int stride = RECORD_STRIDE, own_records = own_type * in->types * stride;
  OWN(Loaded) c;
  UNROLL for (int k = 0; k < RECORDS; k++) splat_record(in->table[own_records + own_type * stride + k], c.records[k]);
#if COMPILED
  Batch batch;
  begin_batch(&batch, in, i, own_records, CHARGED, ORIENTED);
#elif ORIENTED
  real q[4];
  splat_record(in->ORIENTATIONS[i], q);
  OWN(Self) self = OWN(prepare)(q, &c.named, options);
#endif

  LOAD_SHARED(shared, in->weights + 8);
  const int few_types = options & MANY_TYPES && FITS_IN_LANES(in->types);
  OWN(Loaded) by_type = c;
  if (few_types) {
    UNROLL for (int k = 0; k < RECORDS; k++)
      spread_records(in->table + own_records, k, stride, in->types, by_type.records[k]);
  }

#if CHARGED
  const int typed = options & CHARGES_BY_TYPE;
  const real charge = splat(in->charge[typed ? own_type : i]);
  const real type_charges = typed && few_types ? look_up(in->charge, first_lanes(in->types)) : charge;
  if (!(options & MARKED_LIST)) sums[COULOMB] += c.named.self_energy * charge * charge * (R(2.0) / (WIDTH * LANES));
#endif
  FOR_EACH_NEIGHBOR(row, entry)
#if !ON_HOST
    if (options & SPARSE && STARTS_TILE && !OWN(reaches_tile)(in, own, i, entry, own_records, options)) break;
#endif
    Pair pair;
    const int *j = entry;
    union { ints vector; int lanes[WIDTH]; } index;
    pair.weight = pair.coulomb_weight = splat(1), pair.shared = shared;
    if (options & MARKED_LIST) {
      const ints mark = load_ints(entry) >> INDEX_BITS;
      index.vector = load_ints(entry) & INDEX_MASK, j = index.lanes;
      pair.weight = look_up(in->weights, mark);
      if (CHARGED) pair.coulomb_weight = look_up(in->weights + 4, mark);
    }
    pair.in = in, pair.i = i, pair.j = j;
    ints type;
    pair.r = separation(own, in->position, j, &in->frame, &type), pair.type = type;
    pair.r2 = dot3(pair.r, pair.r);
    OWN(load_types)(&c, &by_type, in->table, own_records, stride, type, few_types, options);
    pair.distinct = widen_mask(load_ints(j) != i), pair.inside = (pair.r2 < c.named.cutoff2) & pair.distinct;
#if CHARGED
    pair.other_charge = typed && few_types ? pick_lanes(type_charges, type)
                                           : look_up(in->charge, typed ? type : load_ints(j));
    pair.own_charge = charge, pair.charges = charge * pair.other_charge;
#else
    if (options & MARKED_LIST) pair.inside &= pair.weight != 0;
#endif
#if COMPILED
    add_to_batch(&batch, pair, (const real *)c.records, c.named.strength, options, sums);
#elif ORIENTED
    gather_records(in->ORIENTATIONS, j, q);
    add_interaction(sums, pair.r, OWN(evaluate)(pair, &c.named, q, &self, options), CHARGED, options);
#else
    add_interaction(sums, pair.r, OWN(evaluate)(pair, &c.named, options), CHARGED, options);
#endif
  END_NEIGHBORS

#if COMPILED
  end_batch(&batch, options, sums);
#elif ORIENTED
  const vec3 torque = OWN(torque)(&self);
  sums[TORQUE] += torque.x, sums[TORQUE + 1] += torque.y, sums[TORQUE + 2] += torque.z;
#endif
}

// The host's options are a variable. The usual cases are worth a loop of their own, and the time to compile it.
INLINE void OWN(sum_part)(const PairInputs *in, int i, Row row, int options, real sums[SUM_COUNT]) {
#ifdef SIFTED_OPTION
  enum { LONGEST_SIFTED = 2048 };
  int kept[LONGEST_SIFTED + WIDTH];
  if (options & SIFTED_OPTION && !(options & MARKED_LIST) && FITS_IN_LANES(in->types) && row.count <= LONGEST_SIFTED)
    row = OWN(sift)(in, i, row, kept, options, sums), options &= ~SIFTED_OPTION;
#endif
  const int rest = options & ~(TALLY | MANY_TYPES | MARKED_LIST | RARE_OPTIONS);
  if (ONE_LOOP) OWN(sum_row)(in, i, row, options, sums);
  else if (options == rest && !CHARGED) OWN(sum_row)(in, i, row, rest, sums);
  else if (options == (rest | MANY_TYPES)) OWN(sum_row)(in, i, row, rest | MANY_TYPES, sums);
  else OWN(sum_row)(in, i, row, options, sums);
}

// `tallies` gets each particle's half of the energy and the virial.
KERNEL(OWN(forces), LIST_PARAMETERS NEAR_PARAMETERS PRUNE_PARAMETERS IN(Packed, position) IN(pfloat4, orientation)
                    IN(pfloat, frame) IN(pfloat, charge) IN(pfloat, weights) IN(pfloat4, table) VAL(int, types)
                    OUT(pfloat, force) OUT(pfloat, torque) OUT(pfloat, tallies) STATUS_PARAMETERS EXTRA_PARAMETERS
                    OPTIONS_PARAMETER)
  const int running = !HALTED;
  const PairInputs in = {position, orientation, table, records, charge, weights, varying, load_frame(frame), types};
#if ON_HOST
  if (running) FOR_EACH(t) {
#else
  SHARED real shared[LANES > 1 ? SUM_COUNT * GROUP_SIZE : 1];
#if PRUNES
  RINGS;
#endif
  { // No thread leaves early: all must reach sum_lanes, and PoCL miscompiles a barrier under a condition.
    const int t = begin + GLOBAL_ID;
#if PRUNES
    if (running && t < end && PRUNING_IS_DUE) PRUNE_ROW(t, &in.frame, OPTIONS & MARKED_LIST);
#endif
#endif
    const int i = t / LANES;
    real sums[SUM_COUNT];
    UNROLL for (int k = 0; k < SUM_COUNT; k++) sums[k] = splat(0);
    if (running && t < end) {
      Row row = SHORTEST_ROW(t);
      UNROLL_ON_GPU for (int marked = OPTIONS & MARKED_LIST; marked >= 0; marked -= MARKED_LIST)
        OWN(sum_part)(&in, i, marked ? take_marked(&row) : row, (OPTIONS & ~MARKED_LIST) | marked, sums);
    }
#if !ON_HOST
    const int tallied = OPTIONS & TALLY ? (CHARGED ? 255 : 127) << ENERGY : 0;
    sum_lanes(sums, SUM_COUNT, 7 << FORCE | (ORIENTED ? 7 << TORQUE : 0) | tallied, LANES, shared);
    if (!running || t >= end || t % LANES != 0) return;
#endif

    scalar all = 0;
    UNROLL for (int k = 0; k < 3; k++) {
      const scalar f = TOTAL(sums[FORCE + k]), tq = ORIENTED ? TOTAL(sums[TORQUE + k]) : 0;
      all += f + tq;
      put(&force[3 * i + k], f, factor, OPTIONS);
      if (torque) put(&torque[3 * i + k], tq, factor, OPTIONS);
    }
    if (OPTIONS & TALLY) {
      UNROLL for (int k = 0; k < TALLY_WIDTH; k++)
        put(&tallies[(int64)TALLY_WIDTH * i + k], R(0.5) * TOTAL(sums[ENERGY + k]), factor, OPTIONS);
    }
    if (!isfinite(all)) HALT(FORCE_NOT_FINITE);
  }
END_KERNEL

#if ON_HOST && !ORIENTED && !defined(FULL_LIST)
#include "half_loop.h"
#endif

#undef OWN
#undef RECORDS
#undef STYLE
#undef SIFTED_OPTION
#undef ORIENTED
#undef CHARGED
#undef ONE_LOOP
#undef RARE_OPTIONS
#undef COMPILED
#undef RECORD_STRIDE
#undef ORIENTATIONS
#undef FULL_LIST
