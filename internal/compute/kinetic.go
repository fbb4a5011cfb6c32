package compute

import (
	"cmp"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/system"
)

// AxisFromShape is the SpinAxis that each particle's shape gives.
const AxisFromShape = 4

// Motions says which kinds of motion count.
type Motions struct {
	Translation, Rotation bool
	SpinAxis              int // rotation about this body axis, from 1 to 3 or AxisFromShape, does not count
}

// Bias is the translation that does not count.
type Bias struct {
	Without [3]bool        // axes
	Region  *system.Source // only particles within it count
	Drift   bool           // of the group's centre of mass
	Flow    bool           // that fix deform implies
}

// Pending is what an integrator is about to do, so that it can be measured first; see kernels.h.
type Pending struct {
	Group system.Group
	Kick  float64
	Turns bool
	Maps  *gpuaccel.Buffer
	Map   int
}

func (p Pending) args(s *system.System) gpuaccel.Args {
	var force, torque *gpuaccel.Buffer
	if p.Kick != 0 {
		if force = s.Atoms.Force.Device(); p.Turns {
			torque = s.Atoms.Torque.Device()
		}
	}
	return gpuaccel.Args{s.GroupArgs(p.Group), force, torque, p.Kick, p.Maps, p.Map, p.Turns}
}

// kinetic finds twice the kinetic energy tensor of a group.
type kinetic struct {
	system  *system.System
	Group   system.Group
	Motions Motions
	Bias    Bias
	// DriftGroup is the group whose drift is the bias: Group, unless the bias is another compute's.
	DriftGroup system.Group

	sums, momentum system.Sums
	drift, inside  *gpuaccel.Buffer
	unusable       error // a fix may have made the compute, and never use it
	version        int64
	cached         []float64 // the tensor, and the number of particles that count
}

func (k *kinetic) prepare(user string) error {
	k.cached = nil
	if k.Motions.Rotation {
		k.unusable = k.system.RequireEllipsoids(k.Group, user)
	}
	if k.system.Atoms.HasEllipsoids() {
		return nil
	}
	return k.unusable
}

func (k *kinetic) kernel(name string) *gpuaccel.Kernel {
	return k.system.Atoms.Device().Build(Programs()[0], nil).Kernel(name)
}

// FindBias queues what ThermalArgs needs, for the present positions and velocities.
func (k *kinetic) FindBias() error { return k.findBias(Pending{Group: system.All}) }

func (k *kinetic) findBias(p Pending) (err error) {
	if s, a := k.system, k.system.Atoms; k.Bias.Drift {
		k.momentum.Launch(s, k.kernel("momentum_and_mass"), 4, s.GroupArgs(k.DriftGroup), a.Mass.Device(), a.V.Device(), p.args(s))
		k.drift = k.momentum.OnDevice()
	}
	if k.Bias.Region != nil {
		k.inside, err = k.Bias.Region.Evaluate()
	}
	return err
}

// ThermalArgs are THERMAL_PARAMETERS, after FindBias or Gauge.
func (k *kinetic) ThermalArgs() gpuaccel.Args {
	var flow *gpuaccel.Buffer
	if k.Bias.Flow {
		flow = k.system.DeviceBox()
	}
	axes := 7
	for axis, without := range k.Bias.Without {
		if without {
			axes &^= 1 << axis
		}
	}
	return gpuaccel.Args{axes, k.inside, k.drift, flow, k.Motions.SpinAxis}
}

// NoBias is THERMAL_PARAMETERS for a thermostat that has no temperature.
func NoBias() gpuaccel.Args { return (&kinetic{}).ThermalArgs() }

// NeedsHost reports whether the bias does.
func (k *kinetic) NeedsHost() bool { return k.Bias.Region != nil && k.Bias.Region.NeedsHost() }

// Streaming returns the part of each owned particle's velocity that does not count.
func (k *kinetic) Streaming() ([]geom.Vec3, error) {
	s, a := k.system, k.system.Atoms
	if err := k.FindBias(); err != nil {
		return nil, err
	}
	streaming, buffer := make([]geom.Vec3, a.Len()), a.Device().NewBuffer(gpuaccel.Coord)
	defer buffer.Free()
	buffer.Reserve(3 * a.Len())
	k.kernel("streaming_velocities").Launch(a.Len(), s.GroupArgs(k.Group), a.X.Device(), a.V.Device(), k.ThermalArgs(), buffer)
	return streaming, gpuaccel.Get(raw.View[float64](streaming), buffer, 0)
}

func (k *kinetic) queue(p Pending) error {
	s, a := k.system, k.system.Atoms
	var v, angmom *gpuaccel.Buffer
	if k.Motions.Translation {
		v = a.V.Device()
	}
	if k.Motions.Rotation {
		angmom = a.AngMom.Device()
	}
	err := cmp.Or(k.unusable, k.findBias(p))
	k.sums.Launch(s, k.kernel("kinetic_tensor"), 7, s.GroupArgs(k.Group), a.Mass.Device(), a.X.Device(), v, angmom,
		a.Quat.Device(), a.Shape.Device(), k.ThermalArgs(), p.args(s))
	return err
}

// measure works once for each state of the particles.
func (k *kinetic) measure() ([]float64, error) {
	s := k.system
	if changed := k.cached == nil || k.version != s.Atoms.Version(); s.Clock.Run.Active && !changed {
		return k.cached, nil
	}
	if err := k.queue(Pending{Group: system.All}); err != nil {
		return nil, err
	}
	sums, err := k.sums.Read()
	for i := range 6 {
		sums[i] *= s.Units.KineticToEnergy
	}
	k.version, k.cached = s.Atoms.Version(), sums
	return sums, err
}

// Close frees the device's memory.
func (k *kinetic) Close() {
	k.sums.Close()
	k.momentum.Close()
	if k.Bias.Region != nil {
		k.Bias.Region.Close()
	}
}

// KineticEnergy is compute ke, or compute erotate/asphere.
type KineticEnergy struct{ kinetic }

// NewKineticEnergy returns the energy of the given motions.
func NewKineticEnergy(s *system.System, group system.Group, motions Motions) *KineticEnergy {
	return &KineticEnergy{kinetic{system: s, Group: group, Motions: motions}}
}

// Prepare implements Compute.
func (k *KineticEnergy) Prepare() error { return k.prepare("compute erotate/asphere") }

// Scalar implements Scalar.
func (k *KineticEnergy) Scalar() (float64, error) {
	t, err := k.measure()
	if err != nil {
		return 0, err
	}
	return (t[0] + t[1] + t[2]) / 2, nil
}

// ScalarIsExtensive implements Scalar.
func (*KineticEnergy) ScalarIsExtensive() bool { return true }
