package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/raw"
)

func (r *run) fault(report gpuaccel.Report) error {
	if report.Reasons&(gpuaccel.ForceNotFinite|gpuaccel.FixAlarm) == 0 {
		return nil
	}
	a := r.system.Atoms
	a.DeviceChanged()
	for _, f := range fix.Having[fix.Alarmed](r.Fixes) {
		if err := f.Explain(); err != nil {
			return fmt.Errorf("step %d: %w", r.segment.first+int64(report.Step), err)
		}
	}
	var ids []int64
	for i, f := range a.Force.Read() {
		if a.HasEllipsoids() {
			f = f.Add(a.Torque.Read()[i])
		}
		if sum := f.Dot(geom.Vec3{1, 1, 1}); math.IsNaN(sum) || math.IsInf(sum, 0) {
			ids = append(ids, a.ID.Read()[i])
		}
	}
	advice := ""
	if a.Device().Precision() != gpuaccel.Double {
		advice = " If the overlap is meant, --precision double has a wider range."
	}
	return fmt.Errorf("step %d: the force on %s is not finite. Likely causes: %s; or a timestep that is too long.%s",
		r.segment.first+int64(report.Step), r.nameParticles(ids), r.Potential.Singularity, advice)
}

// nameParticles lists the lowest IDs that any rank gives. It is collective.
func (r *run) nameParticles(ids []int64) string {
	const shown = 8
	comm := r.system.Comm
	total := comm.Total(len(ids))
	slices.Sort(ids)
	ids = raw.View[int64](slices.Concat(comm.Gather(raw.Bytes(ids[:min(len(ids), shown)]))...))
	slices.Sort(ids)
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(ids[:min(len(ids), shown)]), "[]"), " ", ", ")
	switch {
	case total == 1:
		return "particle " + list
	case total > shown:
		return fmt.Sprintf("particles %s and %d more", list, total-shown)
	}
	return "particles " + list
}

// nameExtremes points to particles when the fault is the whole system's. It is collective.
func (r *run) nameExtremes() string {
	a, largest := r.system.Atoms, r.system.Comm.Largest
	if a.DeviceChanged(); r.system.Count == 0 {
		return ""
	}
	return fmt.Sprintf(" The largest force is on particle %d, and the fastest is particle %d.", a.Extreme(a.Force, largest), a.Extreme(a.V, largest))
}
