// A number that a script gives to a fix, which may differ from particle to particle. See input.go.
#pragma once

#define INPUT_PARAMETERS(name) IN(coord, name##_each) VAL(coord, name##_all)
#define INPUT_AT(name, i) (name##_each ? name##_each[i] : name##_all)
#define INPUT3(name) INPUT_PARAMETERS(name##_x) INPUT_PARAMETERS(name##_y) INPUT_PARAMETERS(name##_z)
#define INPUT3_AT(name, i) make3(INPUT_AT(name##_x, i), INPUT_AT(name##_y, i), INPUT_AT(name##_z, i))

// A bit of `axes` for each component to take from `a` and not from `b`.
INLINE vec3 on_axes(int axes, vec3 a, vec3 b) {
  return make3(axes & 1 ? a.x : b.x, axes & 2 ? a.y : b.y, axes & 4 ? a.z : b.z);
}
