package restart

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/io/files"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/mpi"
)

// Latest puts the largest step for which there is a file in place of a name's star.
func Latest(comm *mpi.Comm, disk *files.Disk, path string) string {
	folder, name := filepath.Split(path)
	before, after, starred := strings.Cut(name, "*")
	if !starred {
		return path
	}
	var names []string
	var err error
	if comm.Rank() == 0 {
		names, err = disk.Names(filepath.Clean(folder))
	}
	script.Check(comm.Agree(err))
	latest := int64(-1)
	for _, entry := range names {
		step, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(entry, before), after), 10, 64)
		if err == nil && entry == files.WithStep(name, step) {
			latest = max(latest, step)
		}
	}
	latest = comm.Largest(latest)
	if latest < 0 {
		script.Refuse("no file matches %s", path)
	}
	return folder + files.WithStep(name, latest)
}
