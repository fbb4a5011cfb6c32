package system

import "github.com/lmp-go/lmp-go/internal/kernel"

// Constrain adds one of the Constraints, until its owner is freed.
func (s *System) Constrain(key string, c Constraint, owner *kernel.Memory) {
	s.Constraints[key] = c
	owner.OnFree(func() { delete(s.Constraints, key) })
}
