package kernel

// Owned returns a per-particle field, which is unregistered when its owner is freed.
func Owned[F interface{ Unregister() }](owner *Memory, field F) F {
	owner.OnFree(field.Unregister)
	return field
}
