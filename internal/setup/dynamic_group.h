// `inside` and `chosen` are null if the group has no region, or no variable.
KERNEL(regroup, OUT(int, groups) VAL(int, group) VAL(int, parent) IN(coord, inside) IN(coord, chosen) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    const int joins = (groups[i] & parent) && (!inside || inside[i] != 0) && (!chosen || chosen[i] != 0);
    groups[i] = joins ? groups[i] | group : groups[i] & ~group;
  }
END_KERNEL
