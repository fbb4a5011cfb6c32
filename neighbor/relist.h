// Lists a small system again within the queue, if the status says that it is due. Every particle is a candidate, which
// costs less than the twenty launches that sort and bin them. Separations must be those of the nearest image.
KERNEL(relist, BUILD_PARAMETERS IN(Packed, position) IN(pfloat, frame_values) VAL(int, particles) IN(pfloat, radii2)
               VAL(int, types) FLAG(forced))
#if !ON_HOST
  RINGS;
  if (HALTED || !(forced || status->relist == CURRENT_STEP)) return;
  const Frame frame = load_frame(frame_values);
  FOR_EACH(t) {
    const int i = t / LANES, at_once = 8;
    const Packed own = position[i];
    GLOBAL const pfloat *own_radii2 = radii2 + (int)own.w * types;
    const real first_radii2 = first_radii(radii2, types);
    START_ROW(row, t);
    for (int first = t % LANES; first < particles; first += at_once * LANES) {
      int near = 0;
      UNROLL for (int k = 0; k < at_once; k++) {
        const int j = first + k * LANES < particles ? first + k * LANES : i;
        ints other_type;
        const vec3 r = separation(own, position, &j, &frame, &other_type);
        near |= ((dot3(r, r) < radii_for(other_type, first_radii2, own_radii2, types)) & (j != i)) << k;
      }
      for (; near; near &= near - 1) {
        const int j = first + lowest_bit(near) * LANES;
        append(&row, 1, &j);
        make_room(&row);
      }
    }
    FINISH_ROW(row, t, i)
  }
#endif
END_KERNEL
