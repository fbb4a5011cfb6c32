package neighbor

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Args are LIST_PARAMETERS and NEAR_PARAMETERS.
//
// Deprecated: they are for lmp-go's own kernels.
func (l *List) Args() gpuaccel.Args {
	full, near := l.Rows()
	return append(full.Args(), near.Args())
}

// Motion returns MOTION_PARAMETERS, given a status's.
//
// Deprecated: they are for lmp-go's own kernels.
func (l *List) Motion(check bool, at gpuaccel.Args) gpuaccel.Args {
	return l.Watch(check, true, kernel.StatusOf(at)).Args()
}

// UnwatchedMotion is Motion for a caller that watches both skins itself.
//
// Deprecated: they are for lmp-go's own kernels.
func (l *List) UnwatchedMotion(at gpuaccel.Args) gpuaccel.Args {
	return l.Watch(false, false, kernel.StatusOf(at)).Args()
}
