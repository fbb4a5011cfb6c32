typedef struct { real x, y, z; } vec3;
typedef struct { real w, x, y, z; } quat;

INLINE vec3 make3(real x, real y, real z) {
  const vec3 v = {x, y, z};
  return v;
}
INLINE vec3 zero3(void) { return make3(splat(0), splat(0), splat(0)); }
INLINE vec3 add3(vec3 a, vec3 b) { return make3(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE vec3 sub3(vec3 a, vec3 b) { return make3(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE vec3 mul3(vec3 a, vec3 b) { return make3(a.x * b.x, a.y * b.y, a.z * b.z); }
INLINE vec3 scale3(real s, vec3 a) { return make3(s * a.x, s * a.y, s * a.z); }
INLINE vec3 add_scaled3(vec3 a, real s, vec3 b) {
  return make3(PLUS_PRODUCT(a.x, s, b.x), PLUS_PRODUCT(a.y, s, b.y), PLUS_PRODUCT(a.z, s, b.z));
}
INLINE real dot3(vec3 a, vec3 b) { return PLUS_PRODUCT(PLUS_PRODUCT(a.x * b.x, a.y, b.y), a.z, b.z); }
INLINE vec3 cross3(vec3 a, vec3 b) {
  return make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// Macros, because fields differ in element type.
#define LOAD3(field, i) make3((field)[3 * (i)], (field)[3 * (i) + 1], (field)[3 * (i) + 2])
#define STORE3(field, i, value)       \
  do {                                \
    const vec3 stored_ = (value);     \
    (field)[3 * (i)] = stored_.x;     \
    (field)[3 * (i) + 1] = stored_.y; \
    (field)[3 * (i) + 2] = stored_.z; \
  } while (0)
