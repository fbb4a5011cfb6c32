// Package cuda runs kernels on NVIDIA GPUs. It needs the build tag cuda, and a program built with
// that tag starts only where a driver finds a GPU.
package cuda
