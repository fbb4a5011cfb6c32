package command

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/testenv"
)

const moleculeScript = "atom_style hybrid full ellipsoid\npair_style lj/cut 2\nbond_style harmonic\nangle_style harmonic\n"

// readsOrRefuses runs commands on a file. What it accepts must survive a step, and be written so that it reads back.
func readsOrRefuses(t *testing.T, commands, fixes, content string) error {
	folder, s := t.TempDir(), quietSession(t, "host", 1)
	path := filepath.Join(folder, "file")
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o666))
	if err := s.Run("in", strings.NewReader(commands+" "+path)); err != nil {
		return err
	}
	if s.system.Atoms.Types() > 50 || s.system.Box.Volume() < 1 || s.settings.GhostCutoff > 9 { // sound, but slow
		return nil
	}
	if s.Run("in", strings.NewReader(fixes+"pair_style lj/cut 1\npair_coeff * * 1 1\nfix last all nve\nrun 1\nwrite_restart "+os.DevNull+"\nwrite_data "+path+".again nocoeff")) == nil {
		style, faces := strings.Join(s.styleWords, " "), s.system.Box.Faces
		s.mustRun(t, "clear\natom_style "+style+"\nboundary "+string(faces[0][:])+" "+string(faces[1][:])+" "+string(faces[2][:])+"\nread_data "+path+".again")
	}
	return nil
}

func cleanData(f *testing.F) string {
	text, err := os.ReadFile("../../testdata/layouts/clean.data")
	if err != nil {
		f.Fatal(err)
	}
	return string(text)
}

func FuzzDataFile(f *testing.F) {
	testenv.Seed(cleanData(f), 200, func(text string) { f.Add(text) })
	labelled, err := os.ReadFile("../../testdata/commands/ovito.data")
	if err != nil {
		f.Fatal(err)
	}
	testenv.Seed(string(labelled), 100, func(text string) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		if err := readsOrRefuses(t, moleculeScript+"read_data", "", text); err != nil && !strings.HasPrefix(err.Error(), "in:5: read_data: ") {
			t.Error(err)
		}
	})
}

// FuzzRestartFile seals each file anew, so that damage gets past the checksum.
func FuzzRestartFile(f *testing.F) {
	const prefix = 20 // the magic words and the version
	const fixes = "group a id 1:3\ngroup b id 4 5\nfix 1 b nvt temp 1 1 1\nfix 2 all spring/self 1\nfix 3 a rigid/nvt single temp 1 1 1\nfix 4 all balance 1 1 shift x 1 1\n"
	path := filepath.Join(f.TempDir(), "state")
	quietSession(f, "host", 1).mustRun(f, moleculeScript+"read_data ../../testdata/layouts/clean.data\nlabelmap atom 1 C\n"+fixes+"restart 1 "+path+" "+path+"\nrun 1")
	good, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	end := prefix + 8 + int(binary.LittleEndian.Uint64(good[prefix:]))
	header, particles := string(good[prefix+8:end]), string(good[end:len(good)-sha256.Size])
	testenv.Seed(header, 150, func(header string) { f.Add(header, particles) })
	for at := 3; at < len(particles); at += 20 {
		f.Add(header, particles[:at]+"\x7f"+particles[at+1:])
	}
	f.Fuzz(func(t *testing.T, header, particles string) {
		body := string(binary.LittleEndian.AppendUint64(good[:prefix:prefix], uint64(len(header)))) + header + particles
		sum := sha256.Sum256([]byte(body))
		if err := readsOrRefuses(t, "read_restart", fixes+"run 1\n", body+string(sum[:])); err != nil && strings.Contains(err.Error(), "checksum") {
			t.Error(err)
		}
	})
}
