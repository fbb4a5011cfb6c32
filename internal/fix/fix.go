// Package fix has what acts on the particles during a step. A fix joins the step through the small
// interfaces here, and does its work in kernels.
package fix

import "github.com/lmp-go/lmp-go/gpuaccel"

// Fix is prepared before each run.
type Fix interface {
	Prepare() error
}

// Integrator moves particles. Each method is given MOTION_PARAMETERS.
type Integrator interface {
	// FirstHalf may be asked to do the last step's SecondHalf first, in the same kernel.
	FirstHalf(finishLastStep bool, motion gpuaccel.Args)
	SecondHalf(motion gpuaccel.Args)
}

// ForceAdjuster acts after the pair forces, also before the first step.
type ForceAdjuster interface {
	AdjustForces(status *gpuaccel.Status)
}

// Having returns the fixes that have an interface, in order.
func Having[T any](fixes []Fix) (found []T) {
	for _, f := range fixes {
		if t, ok := f.(T); ok {
			found = append(found, t)
		}
	}
	return found
}
