package gpuaccel

// #include "host_unit.h"
import "C"

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/lmp-go/lmp-go/internal/kernel/dialect"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// Program is a package's kernels: their source for GPUs, and their compiled form for the host.
type Program struct {
	Name    string
	Main    string           // the header that includes the rest
	Headers []fs.FS          // where Main and its includes are, besides the dialect's
	Units   []unsafe.Pointer // each a HostUnit in C
	Prelude string           // for a GPU: source that comes before Main
}

// Macros are defined when a program is compiled for a GPU.
type Macros map[string]int

// Source returns the program as one text, ready for a GPU compiler.
func (p Program) Source(precision Precision, macros Macros) (string, error) {
	var text strings.Builder
	fmt.Fprintf(&text, "#define PRECISION %d\n#define GROUP_SIZE %d\n", precision, driver.GroupSize)
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		fmt.Fprintf(&text, "#define %s %d\n", name, macros[name])
	}
	text.WriteString(p.Prelude)
	err := p.inline(&text, p.Main, map[string]bool{})
	return text.String(), err
}

func (p Program) inline(text *strings.Builder, name string, done map[string]bool) error {
	if done[name] {
		return nil
	}
	for _, headers := range append([]fs.FS{dialect.Headers}, p.Headers...) {
		source, err := fs.ReadFile(headers, name)
		if err != nil {
			continue
		}
		for line := range strings.Lines(string(source)) {
			included, ok := strings.CutPrefix(strings.TrimSpace(line), `#include "`)
			if line == "#pragma once\n" {
				done[name] = true
			} else if !ok {
				text.WriteString(line)
			} else if err := p.inline(text, strings.TrimSuffix(included, `"`), done); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("program %s has no header %s", p.Name, name)
}

// hostKernels come from the unit with the widest vectors, up to simd, that serves the precision.
func (p Program) hostKernels(precision Precision, simd SIMD) map[string]driver.HostKernel {
	var best *C.HostUnit
	for _, pointer := range p.Units {
		unit := (*C.HostUnit)(pointer)
		if unit.precisions>>precision&1 == 1 && SIMD(unit.simd) <= simd && (best == nil || unit.simd > best.simd) {
			best = unit
		}
	}
	count := (uintptr(unsafe.Pointer(best.last)) - uintptr(unsafe.Pointer(best.first))) / C.sizeof_HostKernel
	kernels := map[string]driver.HostKernel{}
	for _, k := range unsafe.Slice(best.first, count) {
		name, parameters := C.GoString(k.name), C.GoString(k.parameters)
		kernels[name] = driver.HostKernel{Parameters: parameters, Entry: unsafe.Pointer(k.run)}
	}
	return kernels
}

// Module is a program built for a device.
type Module struct {
	device    *Device
	precision Precision
	built     driver.Module
	host      map[string]driver.HostKernel
	kernels   map[string]*Kernel
	rebuild   func() *Module // in the device's present precision; nil if the module's is its own
}

type moduleKey struct {
	name, prelude, macros string
	precision             Precision
}

// Build compiles a program in the device's precision, unless it has done so before.
func (d *Device) Build(p Program, macros Macros) *Module {
	m := *d.BuildIn(d.precision, p, macros)
	m.rebuild = func() *Module { return d.Build(p, macros) }
	return &m
}

// BuildIn is Build for a program whose precision is its own.
func (d *Device) BuildIn(precision Precision, p Program, macros Macros) *Module {
	key := moduleKey{p.Name, p.Prelude, fmt.Sprint(macros), precision}
	if m := d.modules[key]; m != nil {
		return m
	}
	host := p.hostKernels(precision, d.info.SIMD)
	m := &Module{device: d, precision: precision, host: host, kernels: map[string]*Kernel{}}
	d.try(func() (err error) {
		text := func() (string, error) { return p.Source(precision, macros) }
		if m.built, err = d.driver.Build(driver.Source{Text: text, Kernels: m.host}); err != nil {
			return fmt.Errorf("building %s: %w", p.Name, err)
		}
		return nil
	})
	d.modules[key] = m
	return m
}

// Kernel returns one of the module's kernels.
func (m *Module) Kernel(name string) *Kernel {
	if m.rebuild != nil && m.precision != m.device.precision {
		*m = *m.rebuild()
	}
	if k := m.kernels[name]; k != nil {
		return k
	}
	k := &Kernel{device: m.device, name: name, single: m.precision == Single}
	var sizes []int
	// The host's form of each parameter says what every back end expects there.
	parameter := regexp.MustCompile(`->buffer|_Generic\(\((\w+)\)`)
	for _, match := range parameter.FindAllStringSubmatch(m.host[name].Parameters, -1) {
		switch match[1] {
		case "":
			k.kinds, sizes = append(k.kinds, bufferArgument), append(sizes, 8)
		case "int":
			k.kinds, sizes = append(k.kinds, intArgument), append(sizes, 4)
		default:
			k.kinds, sizes = append(k.kinds, coordArgument), append(sizes, m.precision.Size(Coord))
		}
	}
	m.device.try(func() (err error) {
		k.built, err = m.built.Kernel(name, sizes)
		return err
	})
	m.kernels[name] = k
	return k
}
