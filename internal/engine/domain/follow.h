// For a box that changes between rebuilds, and for particles that move after the integrators.

// What `watch` holds: the box at the last rebuild and at the last pruning, its lengths when the
// packed frame was set, and how far a particle may go, squared, before each list runs out.
enum { BUILT_BOX = 0, PRUNED_BOX = 9, FRAME_LENGTHS = 18, REBUILD_LIMIT = 21, PRUNE_LIMIT = 22 };

// As LAMMPS does, takes the two largest moves of the box's corners from the skin.
INLINE real skin_left(const Box *now, const Box *built, real skin, int triclinic) {
  real first = 0, second = 0;
  for (int corner = 0; corner < 8; corner += triclinic ? 1 : 7) {
    const vec3 s = make3(corner & 1, corner >> 1 & 1, corner >> 2);
    const vec3 d = sub3(from_fractional(now, s), from_fractional(built, s));
    const real moved = sqrt(dot3(d, d));
    second = moved > first ? first : moved > second ? moved : second;
    first = moved > first ? moved : first;
  }
  return skin - first - second;
}

// Bounds the relative change of any length.
INLINE real strain(const Box *now, const Box *then) {
  real sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    const vec3 unit = make3(axis == 0, axis == 1, axis == 2), d = sub3(along_edges(now, in_edges(then, unit)), unit);
    sum += dot3(d, d);
  }
  return sqrt(sum);
}

INLINE real half_squared(real skin) { return skin > 0 ? skin * skin / 4 : 0; }

// Thread r updates route r, and stretches axis r of the frame of packed.h. Thread 0 also sets the limits.
KERNEL(follow_box, IN(coord, box_values) OUT(coord, routes) VAL(int, route_count) OUT(coord, watch) OUT(coord, scale)
                   OUT(pfloat, frame) VAL(int, wrapped_axes) FLAG(triclinic) VAL(coord, skin) VAL(coord, near_skin)
                   VAL(coord, radius) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box box = load_box(box_values);
  FOR_EACH(r) {
    if (r < route_count) STORE3(routes, ROUTE_VECTORS * r + 2, along_edges(&box, LOAD3(routes, ROUTE_VECTORS * r + 3)));
    if (r == 0) {
      const Box built = load_box(watch + BUILT_BOX), pruned = load_box(watch + PRUNED_BOX);
      watch[REBUILD_LIMIT] = half_squared(skin_left(&box, &built, skin, triclinic));
      watch[PRUNE_LIMIT] = half_squared(near_skin - radius * strain(&box, &pruned));
    }
    if (r >= 3 || !(wrapped_axes >> r & 1)) continue;
    const real length = box_values[3 + r] - box_values[r], steps = R(4294967296.0);
    if (length == watch[FRAME_LENGTHS + r]) continue;
    const real repeats = (real)nearest_int64(watch[FRAME_LENGTHS + r] * scale[r] / steps);
    watch[FRAME_LENGTHS + r] = length;
    scale[r] = repeats * steps / length, scale[3 + r] = length / repeats / steps;
#if PRECISION == DOUBLE
    frame[r] = length, frame[3 + r] = 1 / length;
#else
    frame[r] = scale[3 + r];
#endif
  }
END_KERNEL

// The pruned list only minds moves that are not the box's own, so `pruned_at` is fractional.
KERNEL(watch_particles, IN(coord, box_values) IN(coord, watch) IN(coord, x) IN(int, type) IN(coord, scale)
                        OUT(Packed, position) IN(coord, built) IN(coord, pruned_at) FLAG(relists) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box box = load_box(box_values);
  FOR_EACH(i) {
    const vec3 here = LOAD3(x, i);
    position[i] = pack_position(here, type[i] - 1, scale);
    if (built) {
      const vec3 d = sub3(here, LOAD3(built, i));
      if (!(dot3(d, d) <= watch[REBUILD_LIMIT])) LIST_RAN_OUT(relists);
    }
    if (pruned_at) {
      const vec3 d = sub3(here, from_fractional(&box, LOAD3(pruned_at, i)));
      if (dot3(d, d) > watch[PRUNE_LIMIT]) status->prune = CURRENT_STEP;
    }
  }
END_KERNEL

KERNEL(remember_pruning, IN(coord, box_values) OUT(coord, watch) IN(coord, x) OUT(coord, pruned_at) FLAG(forced)
                         STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  if (!forced && status->prune != CURRENT_STEP) return;
  const Box box = load_box(box_values);
  FOR_EACH(i) {
    STORE3(pruned_at, i, fractional(&box, LOAD3(x, i)));
    for (int k = 0; i == 0 && k < BOX_VALUES; k++) watch[PRUNED_BOX + k] = box_values[k];
  }
END_KERNEL
