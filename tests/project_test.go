package tests

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/compute/order"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/compute/structure"
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/engine/minimize"
	"github.com/lmp-go/lmp-go/internal/fix/constraint"
	"github.com/lmp-go/lmp-go/internal/fix/crosslink"
	"github.com/lmp-go/lmp-go/internal/fix/external"
	"github.com/lmp-go/lmp-go/internal/fix/integrate"
	"github.com/lmp-go/lmp-go/internal/fix/rigid"
	"github.com/lmp-go/lmp-go/internal/fix/thermostat"
	"github.com/lmp-go/lmp-go/internal/fix/transport"
	"github.com/lmp-go/lmp-go/internal/fix/vsite"
	"github.com/lmp-go/lmp-go/internal/fix/wall"
	"github.com/lmp-go/lmp-go/internal/interp"
	"github.com/lmp-go/lmp-go/internal/kernel/nvrtc"
	"github.com/lmp-go/lmp-go/internal/kspace"
	"github.com/lmp-go/lmp-go/internal/nonbonded"
	"github.com/lmp-go/lmp-go/internal/setup"
	"github.com/lmp-go/lmp-go/internal/setup/region"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

func TestCommandReferenceIsCurrent(t *testing.T) {
	if read(t, "../docs/commands.md") != interp.Reference() {
		t.Error("run make docs")
	}
}

// sources gives the paths, from the root, of the files with any of some extensions.
func sources(t *testing.T, extensions ...string) (paths []string) {
	testenv.Must(t, fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "build" || name == "lib" {
			return fs.SkipDir
		} else if slices.Contains(extensions, path.Ext(name)) {
			paths = append(paths, name)
		}
		return err
	}))
	return paths
}

// layerOf follows the diagram of docs/architecture.md, from the bottom. It is -1 for a package that has no place.
func layerOf(folder string) int {
	return slices.IndexFunc([]string{
		`geom|balancer|mpi|(gpuaccel|kernel|support)(/.*)?|engine/(frame|units|replica)|nonbonded/body|` +
			`io/(files|logfile|progress)`,
		`script(/.*)?|tabulated`,
		`atom|neighbor|pair|nonbonded/feed`,
		`engine/(system|domain|workers)|setup/(lattice|region|build|molecule)|compute/peratom`,
		`lookup|fix|compute`,
		`engine(/minimize)?|bonded|kspace|nonbonded|compute/.*`,
		`setup|fix/.*|io/.*`,
		`interp`,
		`flags|library`,
		`\.|cmd/.*|selftest|testdata|bench|tests`,
	}, func(layer string) bool {
		return regexp.MustCompile("^(internal/)?(" + layer + ")$").MatchString(folder)
	})
}

func TestImportsPointOneWay(t *testing.T) {
	for _, name := range sources(t, ".go") {
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		testenv.Must(t, err)
		layer := layerOf(path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range file.Imports {
			folder, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), "github.com/lmp-go/lmp-go/")
			if ours && layerOf(folder) > layer && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s imports %s", name, folder)
			}
		}
	}
}

func TestLinesFitIn120Columns(t *testing.T) {
	for _, name := range sources(t, ".go", ".h", ".c") {
		for k, line := range strings.Split(read(t, "../"+name), "\n") {
			if utf8.RuneCountInString(line)+3*strings.Count(line, "\t") > 120 && !strings.Contains(name, ".gen.") {
				t.Errorf("%s:%d is too long", name, k+1)
			}
		}
	}
}

// everyProgram is all that a GPU may have to compile, with a formula for each kind of style that takes one.
func everyProgram(t *testing.T) []gpuaccel.Program {
	programs := slices.Concat(
		gpuaccel.Programs(), atom.Programs(), neighbor.Programs(), pair.Programs(), //nolint:staticcheck // our own use
		kspace.Programs(), bonded.Programs(), nonbonded.Programs(),
		domain.Programs(), minimize.Programs(), setup.Programs(), region.Programs(),
		peratom.Programs(), thermo.Programs(), structure.Programs(), order.Programs(),
		integrate.Programs(), thermostat.Programs(), external.Programs(), wall.Programs(),
		constraint.Programs(), vsite.Programs(), rigid.Programs(), transport.Programs(), crosslink.Programs(),
		formulaPrograms(),
	)
	for _, name := range sources(t, ".h") {
		builds := func(p gpuaccel.Program) bool { return strings.HasPrefix(p.Name, path.Dir(name)+" ") }
		if strings.HasSuffix(name, ".gen.h") && !slices.ContainsFunc(programs, builds) {
			t.Errorf("the programs of %s are not listed", path.Dir(name))
		}
	}
	return programs
}

// sampleSource gives each precision options and lanes of its own.
func sampleSource(t *testing.T, program gpuaccel.Program, precision gpuaccel.Precision) string {
	k := int(precision)
	source, err := program.Source(precision, gpuaccel.Macros{
		"LANES": 1 << k, "SEVERAL_TYPES": k % 2, "PRUNES": k % 2, "CONVOY": 1 + k%2,
		"OPTIONS": []int{0x707, 0x7fff, 0x2d08}[k],
	})
	testenv.Must(t, err)
	return source
}

func TestNVRTCCompilesEveryKernel(t *testing.T) {
	programs := everyProgram(t)
	compiler, err := nvrtc.Load(13)
	if err != nil {
		testenv.Missing(t, "NVRTC")
	}
	for _, program := range programs {
		for _, precision := range []gpuaccel.Precision{gpuaccel.Mixed, gpuaccel.Double, gpuaccel.Single} {
			t.Run(fmt.Sprint(program.Name, "/", precision), func(t *testing.T) {
				t.Parallel()
				architecture, mark := 90, "\x7fELF"
				if precision != gpuaccel.Mixed { // an unknown GPU gets PTX, which takes half the time
					architecture, mark = 91, ".target sm_90"
				}
				code, err := compiler.Compile(sampleSource(t, program, precision), architecture)
				testenv.Must(t, err)
				if !strings.Contains(string(code), mark) {
					t.Errorf("the result lacks %q", mark)
				}
			})
		}
	}
}
