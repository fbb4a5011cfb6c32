// Package units has the constants of each unit style. They are LAMMPS's values, not the newest.
package units

import "fmt"

// System is one style of the units command.
type System struct {
	Name      string
	Boltzmann float64
	// Factors that turn m v² into energy, energy / volume into pressure, and mass / volume into density.
	KineticToEnergy, EnergyToPressure, MassToDensity float64
	Coulomb                                          float64 // turns q q / r into energy
	Timestep, Skin                                   float64 // defaults
	Nanosecond                                       float64 // in time units; zero if they are reduced
	Electron, Angstrom                               float64 // a charge and a length
}

// Reduced reports whether the style is lj.
func (s System) Reduced() bool { return s.Nanosecond == 0 }

// TwoChargeForce is what the accuracy of a long-range solver is relative to.
func (s System) TwoChargeForce() float64 {
	return s.Coulomb * s.Electron * s.Electron / (s.Angstrom * s.Angstrom)
}

// LJ is the default style.
func LJ() System { return System{"lj", 1, 1, 1, 1, 1, 0.005, 0.3, 0, 1, 1} }

// Named returns a style.
func Named(name string) (System, error) {
	const perMole = 1 / 0.602214129
	for _, s := range []System{
		LJ(),
		{"real", 0.0019872067, 48.88821291 * 48.88821291, 68568.415, perMole, 332.06371, 1, 2, 1e6, 1, 1},
		{"metal", 8.617343e-5, 1.0364269e-4, 1.6021765e6, perMole, 14.399645, 0.001, 2, 1e3, 1, 1},
		{"si", 1.3806504e-23, 1, 1, 1, 8.9876e9, 1e-8, 0.001, 1e-9, 1.6021765e-19, 1e-10},
		{"cgs", 1.3806504e-16, 1, 1, 1, 1, 1e-8, 0.1, 1e-9, 4.8032044e-10, 1e-8},
		{"electron", 3.16681534e-6, 1.06657236, 2.94210108e13, 1, 1, 0.001, 2, 1e6, 1, 1.88972612},
		{"micro", 1.3806504e-8, 1, 1, 1, 8.987556e6, 2, 0.1, 1e-3, 1.6021765e-7, 1e-4},
		{"nano", 0.013806504, 1, 1, 1, 230.7078669, 0.00045, 0.1, 1, 1, 0.1},
	} {
		if s.Name == name {
			return s, nil
		}
	}
	return System{}, fmt.Errorf("unsupported unit style %q; "+
		"there are lj, real, metal, si, cgs, electron, micro and nano", name)
}
