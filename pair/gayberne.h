// The Gay-Berne potential; docs/gayberne.md derives this form.
//
// A particle's shape matrix is G = b² 1 + (a² - b²) x xᵀ + (c² - b²) z zᵀ, where x and z are its
// body axes, and its well matrix B is built likewise. A sphere has only the first term.
// If all types lack the same other term, they are uniaxial, and G and B have inverses in closed form.
#include "body_axes.h"
#include "lennard_jones.h"
#include "symmetric.h"

#define GB_X_AXIS (1 << STYLE_OPTIONS)  // some type differs along body x from body y
#define GB_Z_AXIS (2 << STYLE_OPTIONS)  // and along body z
#define GB_SPHERES (4 << STYLE_OPTIONS) // some type is a sphere
#define GB_MU(options) ((options) >> (STYLE_OPTIONS + 3) & 3) // 1 to 3, or 0 for any other exponent
#define GB_UPSILON(options) ((options) >> (STYLE_OPTIONS + 5) & 3)
#define GB_SHIFTED (128 << STYLE_OPTIONS) // less the energy at the cutoff, in the same direction
#define GB_ANY_EXPONENT (256 << STYLE_OPTIONS) // mu or upsilon is not 1 to 3
#define GB_BIAXIAL(options) ((options) & GB_X_AXIS && (options) & GB_Z_AXIS)

typedef struct {
  real cutoff2, sigma, epsilon4, offset;
  real shape, well, strength, both_spheres; // the two first terms summed; sqrt(2 s_i s_j)
  real shape_x, shape_z, well_x, well_z;    // the other terms, of j; a uniaxial one's is under z, whatever its axis
  real gamma_sigma, inv_sigma, mu, upsilon;
} gayberne_Coefficients;

typedef struct {
  sym3 G, B, M, N; // biaxial: the torque is axial(G_i, M) + axial(B_i, N), so only M and N are summed
  vec3 axis, pull; // uniaxial: the torque is axis × pull
  real shape, well;
} gayberne_Self;

// The energy, and the factors of the force, which is -alpha kappa + beta iota - radial r.
typedef struct { real U, alpha, beta, radial; } Terms;

INLINE real raise_to(real x, int whole_exponent, real exponent, int options) {
  if (options & GB_ANY_EXPONENT && !whole_exponent) return power(x, exponent);
  return whole_exponent == 1 ? x : whole_exponent == 2 ? x * x : x * x * x;
}

INLINE Terms terms_of(Pair pair, const gayberne_Coefficients *c, real inv_root_det_G, real p, real q, int options) {
  const real inv_root_p = inv_sqrt(p), inv_r = inv_sqrt(pair.r2), inv_r2 = inv_r * inv_r, r = pair.r2 * inv_r;
  const real sigma12 = R(1.41421356237309505) * r * inv_root_p, h = r - sigma12;
  const real rho = c->sigma * inv(h + c->gamma_sigma), rho3 = rho * rho * rho, rho6 = rho3 * rho3;
  const real eta = raise_to(c->strength * inv_root_det_G, GB_UPSILON(options), c->upsilon, options);
  const real chi = raise_to(2 * q * inv_r2, GB_MU(options), c->mu, options);

  const real depth = pair.weight * c->epsilon4 * eta * chi * rho6;
  real U = choose(pair.inside, depth * (rho6 - 1), 0);
  real W = depth * rho * c->inv_sigma * (12 * rho6 - 6), end_W = splat(0);
  if (options & GB_SHIFTED) {
    const real end = c->sigma * inv(c->cutoff2 * inv_sqrt(c->cutoff2) - sigma12 + c->gamma_sigma);
    const real end3 = end * end * end, end6 = end3 * end3, end_depth = pair.weight * c->epsilon4 * eta * chi * end6;
    end_W = end_depth * end * c->inv_sigma * (12 * end6 - 6);
    U -= choose(pair.inside, end_depth * (end6 - 1), 0), W -= end_W;
  }
  const real alpha = choose(pair.inside, W * sigma12 * inv_root_p * inv_root_p, 0);
  const real beta = choose(pair.inside, 2 * c->mu * U * inv(q), 0);
  real radial = choose(pair.inside, (W * h + 2 * c->mu * U) * inv_r2, 0);
  if (options & GB_SHIFTED) radial += choose(pair.inside, end_W * inv_r, 0); // the shift does not vary along r
  const Terms terms = {U, alpha, beta, radial};
  return terms;
}

INLINE void add_axes(sym3 *G, sym3 *B, const real q[4], const gayberne_Coefficients *c) {
  const vec3 x = x_axis_of(q), z = z_axis_of(q);
  *G = add_outer(add_outer(*G, c->shape_x, x), c->shape_z, z);
  *B = add_outer(add_outer(*B, c->well_x, x), c->well_z, z);
}

INLINE Interaction biaxial(Pair pair, const gayberne_Coefficients *c, const real q_j[4], gayberne_Self *self,
                           int options) {
  sym3 G = add_identity(self->G, c->shape), B = add_identity(self->B, c->well);
  add_axes(&G, &B, q_j, c);
  const sym3 adj_G = adjugate(G), adj_B = adjugate(B);
  const real inv_root_det_G = inv_sqrt(determinant(G, adj_G)), inv_det_G = inv_root_det_G * inv_root_det_G;
  const vec3 kappa = scale3(inv_det_G, times(adj_G, pair.r));
  const vec3 iota = scale3(inv(determinant(B, adj_B)), times(adj_B, pair.r));
  const Terms t = terms_of(pair, c, inv_root_det_G, dot3(pair.r, kappa), dot3(pair.r, iota), options);

  self->M = add_scaled_sym(add_outer(self->M, -t.alpha, kappa), c->upsilon * t.U * inv_det_G, adj_G);
  self->N = add_outer(self->N, t.beta, iota);
  const Interaction out = {add_scaled3(add3(scale3(-t.alpha, kappa), scale3(t.beta, iota)), -t.radial, pair.r), t.U};
  return out;
}

// For the matrix s 1 + a u uᵀ + b v vᵀ, with unit vectors u and v: its determinant over s, and the components along
// u and v of its inverse times r, both times D.
typedef struct { real D, u, v; } Solution;

INLINE Solution solve_uniaxial(real s, real a, real b, real ru, real rv, real uv) {
  const real w = b * uv * uv; // every product in D varies, so loops with one type and with many round it alike
  const Solution out = {(s + a) * (s + b - w) + s * w, (s + b) * ru - b * uv * rv, (s + a) * rv - a * uv * ru};
  return out;
}

INLINE vec3 axis_of(const real q[4], int options) { return options & GB_X_AXIS ? x_axis_of(q) : z_axis_of(q); }

INLINE Interaction uniaxial(Pair pair, const gayberne_Coefficients *c, const real q_j[4], gayberne_Self *self,
                            int options) {
  const vec3 u = self->axis, v = axis_of(q_j, options);
  const real ru = dot3(pair.r, u), rv = dot3(pair.r, v), uv = dot3(u, v), inv_s = inv(c->shape), inv_t = inv(c->well);

  // s kappa = r - A u - C v. Written as a sum of squares, p is blind to the rounding of A and C.
  const Solution G = solve_uniaxial(c->shape, self->shape, c->shape_z, ru, rv, uv);
  const real inv_root_det_G = inv_sqrt(c->shape * G.D), inv_D = inv(G.D);
  const real kappa_u = G.u * inv_D, kappa_v = G.v * inv_D, A = self->shape * kappa_u, C = c->shape_z * kappa_v;
  const vec3 s_kappa = add_scaled3(add_scaled3(pair.r, -A, u), -C, v);
  const real p = dot3(s_kappa, s_kappa) * inv_s + A * kappa_u + C * kappa_v;

  // t iota = r - E u - F v
  const Solution B = solve_uniaxial(c->well, self->well, c->well_z, ru, rv, uv);
  const real inv_B_D = inv(B.D), E = self->well * B.u * inv_B_D, F = c->well_z * B.v * inv_B_D;
  const Terms t = terms_of(pair, c, inv_root_det_G, p, (pair.r2 - E * ru - F * rv) * inv_t, options);

  const real alpha = t.alpha * inv_s, beta = t.beta * inv_t, alpha_A = alpha * A, beta_E = beta * E;
  const real shaping = c->upsilon * t.U * inv_D * (self->shape * c->shape_z * uv);
  // Left to itself, a GPU's compiler fuses other products of these if it also has the energy to sum.
  const real along_r = PLUS_PRODUCT(-PLUS_PRODUCT(t.radial, t.alpha, inv_s), t.beta, inv_t);
  const real along_u = PLUS_PRODUCT(-beta_E, alpha, A), along_v = PLUS_PRODUCT(-beta * F, alpha, C);
  const real aligning = PLUS_PRODUCT(-PLUS_PRODUCT(shaping, beta_E, F), alpha_A, C);
  self->pull = add_scaled3(add_scaled3(self->pull, -along_u, pair.r), aligning, v);
  const Interaction out = {add_scaled3(add_scaled3(scale3(along_r, pair.r), along_u, u), along_v, v), t.U};
  return out;
}

INLINE gayberne_Self gayberne_prepare(const real q[4], const gayberne_Coefficients *own, int options) {
  const vec3 zero = make3(splat(0), splat(0), splat(0));
  gayberne_Self self = {zero_sym(), zero_sym(), zero_sym(), zero_sym(), axis_of(q, options), zero, own->shape_z,
                        own->well_z};
  if (GB_BIAXIAL(options)) add_axes(&self.G, &self.B, q, own);
  return self;
}

// Evaluates the pairs of spheres, and leaves only the others inside.
INLINE Interaction take_spheres(Pair *pair, const gayberne_Coefficients *c) {
  Pair spheres = *pair;
  spheres.inside &= c->both_spheres != 0;
  pair->inside &= c->both_spheres == 0;
  return lennard_jones(spheres, c->sigma * c->sigma, c->epsilon4, c->offset);
}

INLINE Interaction gayberne_evaluate(Pair pair, const gayberne_Coefficients *c, const real q_j[4], gayberne_Self *self,
                                     int options) {
  Interaction spheres = {{splat(0), splat(0), splat(0)}};
  if (options & GB_SPHERES) {
    spheres = take_spheres(&pair, c);
    if (!any_lane(pair.inside)) return spheres;
  }
  Interaction out = GB_BIAXIAL(options) ? biaxial(pair, c, q_j, self, options) : uniaxial(pair, c, q_j, self, options);
  if (options & GB_SPHERES) out.force = add3(spheres.force, out.force), out.energy += spheres.energy;
  return out;
}

INLINE vec3 gayberne_torque(const gayberne_Self *self) {
  return add3(add3(axial(self->G, self->M), axial(self->B, self->N)), cross3(self->axis, self->pull));
}

#if ON_HOST
#include "gayberne_sift.h"
#endif

#define STYLE gayberne
#define ORIENTED 1
#define RARE_OPTIONS (GB_SHIFTED | GB_ANY_EXPONENT)
#include "force_loop.h"
