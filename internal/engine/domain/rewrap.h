// What a script can see of a rebuild, if the status says that one is due; neighbor/relist.h does the rest.
// `fresh` says that the host built the lists on the step before. `watch` is that of follow.h, or null.
KERNEL(rewrap, IN(coord, box_values) VAL(int, dimension) VAL(coord, shortest_side) VAL(coord, longest_side)
               OUT(coord, x) OUT(int, image) OUT(coord, built) OUT(coord, watch) FLAG(fresh) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const int due = status->relist == CURRENT_STEP;
  FOR_EACH(i) {
    if (!due) {
      if (i == 0) status->just_relisted = 0;
      continue;
    }
    const Box box = load_box(box_values);
    const real depth = dimension == 3 ? box.length.z : box.length.x;
    if (!(fmin(fmin(box.length.x, box.length.y), depth) > shortest_side &&
          fmax(fmax(box.length.x, box.length.y), depth) < longest_side)) {
      HALT(REBUILD_DUE);
      continue;
    }
    WRAP_OR_HALT(&box, 7, i);
    STORE3(built, i, LOAD3(x, i));
    if (i > 0) continue;
    status->relistings++, status->dangerous += fresh || status->just_relisted;
    status->just_relisted = 1, status->prune = CURRENT_STEP;
    for (int k = 0; watch && k < BOX_VALUES; k++) watch[BUILT_BOX + k] = box_values[k];
  }
END_KERNEL
