package output

import (
	"fmt"
	"strconv"

	"github.com/lmp-go/lmp-go/internal/lookup"
)

func xyzStyle() dumpStyle {
	return dumpStyle{
		syntax: "xyz|xyz/gz|xyz/zstd N FILE", example: "xyz 100 frames.xyz", create: newXYZDump,
		help: "Each particle's element and position.",
	}
}

func newXYZDump(d *dump, _ lookup.Args) {
	d.columns, d.sortBy, d.writeFrame = []string{"element", "x", "y", "z"}, "id", d.text(xyzHeader)
	for t := range d.elements {
		d.elements[t] = strconv.Itoa(t + 1)
	}
}

func xyzHeader(d *dump, count int64) string {
	text := fmt.Sprintf("%d\n Atoms. Timestep: %d", count, d.scope.Clock.Step)
	if d.time {
		text += fmt.Sprintf(" Time: %.6f", d.scope.Clock.Time())
	}
	return text + "\n"
}
