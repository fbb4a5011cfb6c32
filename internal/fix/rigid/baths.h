// Constant temperature and pressure for rigid bodies, after Kamberaj, Low and Neal (2005). The factors are those that
// give LAMMPS's rows: its piston has one half kick a step, and the links of its chain have half the usual friction.
#pragma once
#include "chain.h"
#include "pressure.h"
#include "step.h"

// Energies stand in for temperatures. A period of zero means no thermostat, or no barostat on that axis.
typedef struct {
  coord kT_start, kT_stop, period, chain, box_chain, loops, order;
  coord start[3], stop[3], periods[3], coupled;
  coord freedom[2], dimension, dt, kinetic_to_energy; // freedom to move, and to turn
  coord friction, first_variance, last_variance;      // for add_noise
} Baths;

// `kT` serves where there is no thermostat.
typedef struct { coord rate[3], kT; } Piston;

// For half a step, the factors for the momenta; and for a whole one, those for the drift.
typedef struct { coord velocity[3], angmom, drift[3]; } Scaling;

enum Phase { CHAINS = 1, PUSH = 2 };

INLINE real sinh_over_x(real x) {
  const real s = x * x;
  return 1 + s / 6 * (1 + s / 20 * (1 + s / 42 * (1 + s / 72)));
}

// A whole step, in the parts of Yoshida and Suzuki, with the energy that the chain acts on held fixed.
INLINE void whole_step(GLOBAL Chain *chain, Bath b, int order, real friction, real twice_energy, real dt) {
  const real outer = order == 3 ? R(1.3512071919596578) : R(0.4144907717943757); // 1 / (n - cbrt n), n = order - 1
  real u[LONGEST_CHAIN + 1], force[LONGEST_CHAIN];
  ROLLED for (int k = 0; k <= b.length; k++) u[k] = k < b.length ? chain->velocity[k] : 0;
  ROLLED for (int k = 0; k < b.length; k++) force[k] = link_force(u[k - (k > 0)], &b, k, twice_energy, 0);
  ROLLED for (int part = 0; part < b.loops * order; part++) {
    const real h = (part % order == order / 2 ? 1 - (order - 1) * outer : outer) * dt / b.loops;
    ROLLED for (int turn = -b.length; turn < b.length; turn++) { // down the chain, and up again
      const int k = turn < 0 ? -1 - turn : turn;
      if (turn >= 0) chain->position[k] += h * u[k], force[k] = link_force(u[k - (k > 0)], &b, k, twice_energy, 0);
      const real x = h / 4 * u[k + 1], z = exp(-friction * x);
      u[k] = (u[k] * z + h / 2 * force[k] * sinh_over_x(x)) * z;
    }
  }
  ROLLED for (int k = 0; k < b.length; k++) chain->velocity[k] = u[k];
}

// CHAINS moves the thermostats, and then the box by way of `halfway`. PUSH kicks the piston. With neither, it only
// finds the scaling. `motion` is from sum_motion. Without a barostat, `box_values` is null.
// The chains are those of translation, of rotation and of the box.
KERNEL(move_baths, IN(Baths, settings) OUT(Chain, chains) OUT(Piston, piston) OUT(Scaling, scaling) IN(coord, motion)
                   OUT(coord, box_values) OUT(coord, before) OUT(coord, halfway) IN(coord, kinetic_sums)
                   IN(coord, virial_sums) VAL(coord, tail) VAL(int, phase) STEP_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(thread) {
    const Baths c = *settings;
    const real kT = c.period > 0 ? c.kT_start + RAMP * (c.kT_stop - c.kT_start) : piston->kT, h = c.dt / 2;
    const real freedom = fmax(c.freedom[0] + c.freedom[1], (coord)1);
    real mass[3], axes = 0, target = 0, shortest = 0, twice_piston = 0, trace = 0;
    for (int k = 0; k < 3; k++) {
      mass[k] = (freedom + c.dimension) * kT * c.periods[k] * c.periods[k];
      if (c.periods[k] == 0) continue;
      axes++, target += c.start[k] + RAMP * (c.stop[k] - c.start[k]);
      twice_piston += mass[k] * piston->rate[k] * piston->rate[k];
      if (shortest == 0 || c.periods[k] < shortest) shortest = c.periods[k];
    }
    ROLLED for (int k = 0; k < 3 && phase == CHAINS; k++) {
      const int of_box = k == 2;
      const real period = of_box ? shortest : c.period, link = kT * period * period, count = of_box ? 1 : c.freedom[k];
      if (period == 0 || count == 0) continue;
      const real first = link * (of_box ? c.dimension * c.dimension : count);
      const Bath bath = {(int)(of_box ? c.box_chain : c.chain), (int)c.loops, count, kT, kT, first, first, link, 1};
      whole_step(chains + k, bath, (int)c.order, of_box ? R(0.5) : 1,
                 of_box ? twice_piston / axes : c.kinetic_to_energy * motion[k], c.dt);
    }
    ROLLED for (int half_ = 0; half_ < 2 && phase == CHAINS && box_values; half_++) {
      GLOBAL coord *was = half_ ? halfway : before;
      COPY_BOX(was, box_values);
      for (int k = 0; k < 3; k++)
        if (c.periods[k] > 0) STRETCH_AXIS(box_values, k, exp(h * piston->rate[k]), (was[k] + was[3 + k]) / 2);
    }
    if (phase == PUSH) {
      const Box box = load_box(box_values);
      const real volume = volume_of(&box, (int)c.dimension);
      const real load = target / axes * volume - c.kinetic_to_energy * (motion[0] + motion[1]) / freedom;
      real kinetic[6], virial[6], stress[6];
      for (int k = 0; k < 6; k++)
        kinetic[k] = kinetic_sums ? c.kinetic_to_energy * kinetic_sums[k] : 0, virial[k] = virial_sums[k];
      couple(stress, kinetic, virial, tail / volume, (int)c.coupled, (int)c.dimension);
      for (int k = 0; k < 3; k++)
        if (c.periods[k] > 0)
          piston->rate[k] = (piston->rate[k] + h * (stress[k] - load) / mass[k]) * exp(-h * chains[2].velocity[0]);
    }
    for (int k = 0; k < 3; k++) trace += piston->rate[k] / freedom;
    ROLLED for (int k = 0; k < 3; k++) {
      scaling->velocity[k] = exp(-h * (chains[0].velocity[0] + piston->rate[k] + trace));
      scaling->drift[k] = exp(h * piston->rate[k]) * sinh_over_x(h * piston->rate[k]);
    }
    scaling->angmom = exp(-h * (chains[1].velocity[0] + axes * trace));
  }
END_KERNEL

// The thermostat of the first releases, for the runs that their restart files continue: half a step of the chain for
// translation on thread 0, and of that for rotation on thread 1.
KERNEL(former_thermostat, IN(Baths, c) OUT(Chain, chains) OUT(Scaling, scaling) IN(coord, motion) STEP_PARAMETERS)
  SHARED Chain copies[2];
  RETURN_IF_HALTED();
  FOR_EACH(k) {
    const real kT = c->kT_start + RAMP * (c->kT_stop - c->kT_start), link = kT * c->period * c->period;
    const real count = c->freedom[k], first = count * link;
    const Bath bath = {count > 0 ? (int)c->chain : 0, (int)c->loops, count, kT, kT, first, first, link, 1};
    copies[k] = chains[k];
    const real factor = half_step(copies + k, bath, c->kinetic_to_energy * motion[k], c->dt);
    chains[k] = copies[k];
    if (k) scaling->angmom = factor;
    else STORE3(scaling->velocity, 0, make3(factor, factor, factor));
  }
END_KERNEL
