// Constant temperature and stress, after Shinoda, Shiga and Mikami (2004), in the order of Tuckerman
// and others (2006). One thread moves the extra variables, and says how to scale the particles.
#include "chain.h"
#include "pressure.h"
#include "step.h"
#include "thermal.h"
#include "verlet.h"

// Energies stand in for temperatures and for pressures times volume.
typedef struct {
  coord kT_start, kT_stop, period, chain, loops;
  coord start[6], stop[6], periods[6]; // of the stress; a period of zero leaves that component alone
  coord box_period;                    // the shortest of the others
  coord box_chain, box_loops, coupled, scaled_tilts, centre[3], mtk, deviatoric, reset_every;
  coord drag, sllod, dimension, particles, dt, tail;
} Settings;

typedef struct {
  Chain heat, box_heat;
  coord strain[6], rate[6], reference[BOX_VALUES], start_kT;
  coord kT, box_kT, target[6], freedom, twice_energy, kinetic[6], pressure_kinetic[6], virial[6];
} State;

// What the particles' kernel applies. The first two maps act on thermal velocities.
typedef struct {
  coord closing[MAP_VALUES], opening[MAP_VALUES], damping[MAP_VALUES], streaming[MAP_VALUES], dilations[2][MAP_VALUES];
  coord boxes[3][BOX_VALUES];
} Orders;

enum Phase { STARTING = 1, CLOSING = 2, OPENING = 4, PUSHING = 8, MEASURED = 16 };

INLINE Map compose(Map a, Map b) {
  const Map c = {mul3(a.diagonal, b.diagonal), a.spin * b.spin, a.diagonal.x * b.xy + a.xy * b.diagonal.y,
                 a.diagonal.x * b.xz + a.xy * b.yz + a.xz * b.diagonal.z, a.diagonal.y * b.yz + a.yz * b.diagonal.z};
  return c;
}

INLINE Map uniform_map(real factor) {
  const Map m = {{factor, factor, factor}, factor, 0, 0, 0};
  return m;
}

INLINE void store_map(GLOBAL coord *to, Map m) {
  STORE3(to, 0, m.diagonal);
  to[3] = m.spin, to[4] = m.xy, to[5] = m.xz, to[6] = m.yz;
}

// The map that takes one box's edges to another's.
INLINE Map between(const Box *from, const Box *to) {
  const vec3 inverse = inverse3(from->length);
  const vec3 ratio = make3(to->length.x / from->length.x, to->length.y / from->length.y, to->length.z / from->length.z);
  const real xy = (to->xy - ratio.x * from->xy) * inverse.y;
  const Map m = {ratio, 0, xy, (to->xz - ratio.x * from->xz - xy * from->yz) * inverse.z,
                 (to->yz - ratio.y * from->yz) * inverse.z};
  return m;
}

INLINE real piston_mass(LOCAL const Settings *c, LOCAL const State *s, int k) {
  return (c->particles + 1) * s->start_kT * c->periods[k] * c->periods[k];
}

INLINE real box_drag(LOCAL const Settings *c) {
  return c->drag == 0 ? 1 : 1 - c->dt * c->drag / (c->box_period * c->box_loops);
}

INLINE void set_targets(LOCAL const Settings *c, LOCAL State *s, real ramp) {
  if (c->period > 0) s->kT = c->kT_start + ramp * (c->kT_stop - c->kT_start);
  for (int k = 0; k < 6; k++) s->target[k] = c->start[k] + ramp * (c->stop[k] - c->start[k]);
}

// Half a step of the particles' chain, or of the box's. Returns the factor for the particles.
INLINE real thermostat(LOCAL const Settings *c, LOCAL State *s, int of_box, real last_freedom) {
  const real mass = s->kT * c->period * c->period;
  Bath b = {(int)c->chain, (int)c->loops, last_freedom, s->kT, s->kT, s->freedom * mass, last_freedom * mass, mass, 1};
  real twice_energy = of_box ? 0 : s->twice_energy;
  if (of_box) {
    real freedom = 0;
    for (int k = 0; k < 6; k++)
      twice_energy += piston_mass(c, s, k) * s->rate[k] * s->rate[k], freedom += c->periods[k] > 0;
    b.freedom = c->coupled == (1 << (int)c->dimension) - 1 && freedom == c->dimension ? 1 : freedom;
    b.length = (int)c->box_chain, b.loops = (int)c->box_loops, b.last_kT = s->box_kT, b.drag = box_drag(c);
    b.first_mass = b.last_first_mass = b.mass = s->start_kT * c->box_period * c->box_period;
    s->box_kT = s->kT;
  } else if (c->drag != 0) {
    b.drag = 1 - c->dt * c->drag / (c->period * c->loops);
  }
  const real factor = half_step(of_box ? &s->box_heat : &s->heat, b, twice_energy, c->dt), squared = factor * factor;
  if (of_box) {
    for (int k = 0; k < 6; k++) s->rate[k] *= factor;
  } else {
    s->twice_energy *= squared;
    for (int k = 0; k < 6; k++) s->kinetic[k] *= squared, s->pressure_kinetic[k] *= squared;
  }
  return factor;
}

// V0 M (target - hydrostatic) Mᵀ, where M takes the reference box to the present one.
INLINE void deviatoric_force(real out[6], LOCAL const Settings *c, LOCAL const State *s, const Box *box,
                             real hydrostatic) {
  const Box reference = BOX_FROM(s->reference);
  const Map m = between(&reference, box);
  const vec3 rows[3] = {{m.diagonal.x, m.xy, m.xz}, {0, m.diagonal.y, m.yz}, {0, 0, m.diagonal.z}};
  const vec3 x = make3(s->target[0] - hydrostatic, s->target[3], s->target[4]);
  const vec3 y = make3(s->target[3], s->target[1] - hydrostatic, s->target[5]);
  const vec3 z = make3(s->target[4], s->target[5], s->target[2] - hydrostatic);
  ROLLED for (int k = 0; k < 6; k++) {
    const vec3 a = rows[k < 3 ? k : k == 5], b = rows[k < 3 ? k : k == 3 ? 1 : 2];
    out[k] = volume_of(&reference, (int)c->dimension) * dot3(a, make3(dot3(x, b), dot3(y, b), dot3(z, b)));
  }
}

// Gives the box half a kick, and returns what that does to velocities in half a step.
INLINE Map push(LOCAL const Settings *c, LOCAL State *s, const Box *box) {
  const int dimension = (int)c->dimension;
  const real volume = volume_of(box, dimension), h = c->dt / 2;
  real kinetic[6], virial[6], stress[6], deviatoric[6] = {0, 0, 0, 0, 0, 0};
  real hydrostatic = 0, axes = 0, twice_energy = 0, trace = 0;
  for (int k = 0; k < 6; k++) kinetic[k] = s->pressure_kinetic[k], virial[k] = s->virial[k];
  couple(stress, kinetic, virial, c->tail / volume, (int)c->coupled, dimension);
  for (int k = 0; k < 3; k++)
    if (c->periods[k] > 0) hydrostatic += s->target[k], twice_energy += s->kinetic[k], axes++;
  if (c->coupled == (1 << dimension) - 1 && c->periods[3] + c->periods[4] + c->periods[5] == 0)
    twice_energy = s->twice_energy;
  const real share = axes > 0 && c->particles > 0 ? c->mtk / (axes * c->particles) : 0;
  const real drag = box_drag(c);
  if (axes > 0) hydrostatic /= axes;
  if (c->deviatoric != 0) deviatoric_force(deviatoric, c, s, box, hydrostatic);
  ROLLED for (int k = 0; k < 6; k++) {
    if (c->periods[k] == 0) continue;
    const real force = stress[k] - deviatoric[k] + (k < 3 ? share * twice_energy - hydrostatic * volume : 0);
    s->rate[k] = (s->rate[k] + h * force / piston_mass(c, s, k)) * drag;
    if (k < 3) trace += share * s->rate[k];
  }
  real shrink[3];
  UNROLL for (int k = 0; k < 3; k++) shrink[k] = gentle_exp(-h / 2 * (s->rate[k] + trace));
  const Map outer = {{shrink[0], shrink[1], shrink[2]}, 1, 0, 0, 0};
  const Map shear = {{1, 1, 1}, 1, -h * s->rate[3], -h * s->rate[4], -h * s->rate[5]};
  return compose(outer, compose(shear, outer));
}

INLINE void drive_tilt(LOCAL const Settings *c, LOCAL const State *s, coord *box, const Box *start, int k, real h) {
  if (c->periods[k] == 0) return;
  const real length = k == 3 ? start->length.y : start->length.z, growth = gentle_exp(h / 2 * s->rate[k == 5]);
  box[3 + k] = (box[3 + k] * growth + h * (s->rate[k] * length + (k == 4 ? s->rate[3] * box[8] : 0))) * growth;
}

INLINE void drive_tilts(LOCAL const Settings *c, LOCAL const State *s, coord *box, const Box *start, real h) {
  if (c->periods[3] + c->periods[4] + c->periods[5] == 0) return;
  ROLLED for (int turn = 0; turn < 4; turn++)
    drive_tilt(c, s, box, start, turn % 3 ? 7 - 2 * turn : 4, turn % 3 ? h : h / 2); // xz, yz, xy, xz
}

// Half a step of d(edges)/dt = rate × edges.
INLINE void dilate(LOCAL const Settings *c, LOCAL State *s, coord *box) {
  const real h = c->dt / 2;
  const Box start = BOX_FROM(box);
  for (int k = 0; k < 6; k++) s->strain[k] += h * s->rate[k];
  drive_tilts(c, s, box, &start, h / 2);
  ROLLED for (int axis = 0; axis < 3; axis++) {
    if (c->periods[axis] == 0) continue;
    const real factor = gentle_exp(h * s->rate[axis]);
    STRETCH_AXIS(box, axis, factor, c->centre[axis]);
    for (int tilt = 0; tilt < 3; tilt++)
      if ((int)c->scaled_tilts >> tilt & 1 && axis == (tilt ? 2 : 1)) box[6 + tilt] *= factor;
  }
  drive_tilts(c, s, box, &start, h / 2);
}

#define TOGETHER(k, count) ROLLED for (int k = LOCAL_ID; k < (count); k += GROUP_SIZE)
#define COORDS_IN(Type) ((int)(sizeof(Type) / sizeof(coord)))

// `pressure_kinetic` and `virial` are null without a barostat. A launch does the phases named, in order.
// One thread on a GPU waits for every load and every new instruction. So it works on copies that its whole group
// fetches, and goes through its parts in a loop, which keeps the code short.
#undef RESIDENT_GROUPS
#define RESIDENT_GROUPS 1 // for registers
KERNEL(nose_hoover, IN(Settings, settings) OUT(State, state) OUT(Orders, orders) OUT(coord, box_values) GAUGE_PARAMETERS
       IN(coord, pressure_kinetic) IN(coord, virial) VAL(int, phases) STEP_PARAMETERS)
#undef RESIDENT_GROUPS
#define RESIDENT_GROUPS USUAL_RESIDENT_GROUPS
  SHARED Settings own_settings;
  SHARED State own_state;
  LOCAL const Settings *const c = &own_settings;
  LOCAL State *const s = &own_state;
  coord shape[BOX_VALUES];
  COPY_BOX(shape, box_values);
  Map scaling = load_map(phases & CLOSING ? orders->damping : orders->opening), shear = uniform_map(0);
  const real ramp = RAMP;
  const int running = !HALTED;
  TOGETHER(k, COORDS_IN(Settings)) ((LOCAL coord *)&own_settings)[k] = ((GLOBAL const coord *)settings)[k];
  TOGETHER(k, COORDS_IN(State)) ((LOCAL coord *)s)[k] = ((GLOBAL const coord *)state)[k];
  BARRIER();
  TOGETHER(k, 6) {
    const real measured = phases & MEASURED ? kinetic_to_energy * kinetic[k] : s->kinetic[k];
    const real of_pressure = pressure_kinetic ? kinetic_to_energy * pressure_kinetic[k] : 0;
    if (virial) s->virial[k] = virial[k];
    if (pressure_kinetic || phases & STARTING) s->pressure_kinetic[k] = of_pressure;
    s->kinetic[k] = measured;
  }
  BARRIER();
  if (running && LOCAL_ID == 0) {
    const Box box = BOX_FROM(shape);
    const int barostat = c->box_period > 0;
    const real last_freedom = s->freedom;
    const int resets = c->reset_every > 0 && (run_clock[0] + CURRENT_STEP) % (int64)c->reset_every == 0;
    if (phases & (STARTING | CLOSING)) s->freedom = FREEDOM, s->twice_energy = FREEDOM > 0 ? TWICE_KINETIC_ENERGY : 0;
    if (c->sllod != 0) {
      const Box rates = load_box_rates(box_values);
      shear = compose(uniform_map(-c->dt / 2), between(&box, &rates));
    }
    store_map(orders->streaming, c->sllod == 2 ? shear : uniform_map(0));
    if (phases & STARTING) {
      set_targets(c, s, ramp);
      s->start_kT = s->box_kT = s->kT;
      if (resets) COPY_BOX(s->reference, shape);
      store_map(orders->damping, uniform_map(1));
    }

    // Push, thermostat, the box's thermostat; and then back again.
    ROLLED for (int part = 0; part < 6; part++) {
      const int job = part < 3 ? part : 5 - part;
      if (!(phases & (part < 3 ? CLOSING : part < 5 ? OPENING : PUSHING))) continue;
      if (part == 4) set_targets(c, s, ramp), scaling = uniform_map(1);
      if (job == 0 && barostat) {
        if (part == 5 && resets) COPY_BOX(s->reference, shape);
        const Map damping = push(c, s, &box);
        if (part == 5) store_map(orders->damping, damping), scaling = compose(damping, scaling);
      } else if (job == 1 ? c->period > 0 : barostat) {
        Map m = uniform_map(thermostat(c, s, job == 2, part < 3 ? last_freedom : s->freedom));
        m.diagonal = add3(m.diagonal, shear.diagonal), m.xy = shear.xy, m.xz = shear.xz, m.yz = shear.yz;
        if (job == 1) scaling = compose(m, scaling);
      }
      if (part == 1 || part >= 4) store_map(part == 1 ? orders->closing : orders->opening, scaling);
    }
    if (phases & PUSHING && barostat) {
      COPY_BOX(orders->boxes[0], shape);
      ROLLED for (int half_ = 0; half_ < 2; half_++) {
        const Box from = BOX_FROM(shape);
        dilate(c, s, shape);
        const Box to = BOX_FROM(shape);
        store_map(orders->dilations[half_], between(&from, &to));
        COPY_BOX(orders->boxes[half_ + 1], shape);
      }
      COPY_BOX(box_values, shape);
    }
  }
  BARRIER();
  TOGETHER(k, running ? COORDS_IN(State) : 0) ((GLOBAL coord *)state)[k] = ((LOCAL const coord *)s)[k];
END_KERNEL

// One thread, when velocities have been scaled for another temperature. The masses of the piston and of its chain
// follow that, as those of the particles' chain always do, so the rates keep their distribution.
// As in LAMMPS, the particles' chain takes its next half step from the kinetic energy that it last saw.
KERNEL(temper_piston, OUT(State, state) IN(coord, factor))
  FOR_EACH(thread) {
    const coord ratio = factor[0] * factor[0];
    state->kT *= ratio, state->start_kT *= ratio, state->box_kT *= ratio;
    for (int k = 0; k < 6; k++) state->kinetic[k] *= ratio, state->pressure_kinetic[k] *= ratio;
  }
END_KERNEL

INLINE vec3 dilated(vec3 x, GLOBAL const Orders *orders, int half_) {
  return add3(LOAD3(orders->boxes[half_ + 1], 0),
              mapped(load_map(orders->dilations[half_]), sub3(x, LOAD3(orders->boxes[half_], 0))));
}

#define SCALE(map)                                                                                    \
  do {                                                                                                \
    const Map m = load_map(map);                                                                      \
    const vec3 thermal = THERMAL_VELOCITY(velocity, x, i), rest = sub3(velocity, thermal);            \
    velocity = add3(mapped(m, thermal), flow ? add3(rest, mapped(load_map(orders->streaming), rest)) : rest); \
    if (angmom) momentum = add_scaled3(momentum, m.spin - 1, THERMAL_ANGMOM(momentum, q, shape, i));  \
  } while (0)

#define KICK()                                                            \
  velocity = add_scaled3(velocity, half_kick / mass[i], LOAD3(force, i)), \
  momentum = angmom ? add_scaled3(momentum, half_kick, LOAD3(torque, i)) : momentum

// The end of one step if `kicks` has CLOSING, and the start of the next if it has OPENING.
KERNEL(scaled_verlet, VERLET_PARAMETERS OUT(coord, q) OUT(coord, angmom) IN(pfloat, torque) IN(coord, shape)
       THERMAL_PARAMETERS IN(Orders, orders) FLAG(dilates) IN(int, dilated_groups) VAL(int, dilated_group))
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    const int member = IN_GROUP(i), follows = dilates && (!dilated_groups || dilated_groups[i] & dilated_group);
    vec3 velocity = zero3();
    if (member) {
      vec3 momentum = angmom ? LOAD3(angmom, i) : zero3();
      velocity = LOAD3(v, i);
      if (kicks & CLOSING) {
        KICK();
        SCALE(orders->closing);
      }
      if (kicks & OPENING) {
        SCALE(orders->opening);
        KICK();
        if (angmom)
          TURN_TO(i, rotated(load_quat(q, i), momentum, inverse3(principal_inertia(mass[i], LOAD3(shape, i))), dt));
      }
      STORE3(v, i, velocity);
      if (angmom) STORE3(angmom, i, momentum);
    }
    if (!(kicks & OPENING) || !(member || follows)) continue;
    vec3 moved = add_scaled3(follows ? dilated(LOAD3(x, i), orders, 0) : LOAD3(x, i), dt, velocity);
    if (follows) moved = dilated(moved, orders, 1);
    STORE3(x, i, moved);
    if (!dilates) MOVED_TO(i, moved);
  }
END_KERNEL
