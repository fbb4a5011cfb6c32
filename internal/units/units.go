// Package units has the constants of each unit style. They are LAMMPS's values, not the newest.
package units

import "fmt"

// System is one style of the units command.
type System struct {
	Name      string
	Boltzmann float64
	// Factors that turn m v² into energy, energy / volume into pressure, and mass / volume into density.
	KineticToEnergy, EnergyToPressure, MassToDensity float64
	Timestep, Skin                                   float64 // defaults
	Nanosecond                                       float64 // in time units; zero if they are reduced
}

// Reduced reports whether the style is lj.
func (s System) Reduced() bool { return s.Nanosecond == 0 }

// LJ is the default style.
func LJ() System {
	return System{Name: "lj", Boltzmann: 1, KineticToEnergy: 1, EnergyToPressure: 1, MassToDensity: 1, Timestep: 0.005, Skin: 0.3}
}

// Named returns a style.
func Named(name string) (System, error) {
	const perMole = 1 / 0.602214129
	switch name {
	case "lj":
		return LJ(), nil
	case "real":
		return System{name, 0.0019872067, 48.88821291 * 48.88821291, 68568.415, perMole, 1, 2, 1e6}, nil
	case "metal":
		return System{name, 8.617343e-5, 1.0364269e-4, 1.6021765e6, perMole, 0.001, 2, 1e3}, nil
	}
	return System{}, fmt.Errorf("unsupported unit style %q; there are lj, real and metal", name)
}
