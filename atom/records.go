package atom

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

const fieldsPerLaunch = len(recordArgs{}.field)

func (s *Store) fieldsOf(scope Scope) []anyField {
	absent := func(f anyField) bool { return f.base().scope < scope || f.base().width == 0 }
	return slices.DeleteFunc(slices.Clone(s.fields), absent)
}

func wordsOf(fields []anyField) (words int) {
	for _, f := range fields {
		words += f.base().words()
	}
	return words
}

// RecordWords is the size, in 32-bit words, of all the fields of an owned particle or of a ghost.
// A record starts with the position.
func (s *Store) RecordWords(scope Scope) int {
	words := wordsOf(s.fieldsOf(scope))
	return words + words%2 // keeps the position aligned
}

// Rows names particles: for record k, the one at Index[First+k] if there is an Index, else at First+k.
type Rows struct {
	Index *gpuaccel.Buffer
	First int
}

// WriteRecords copies particles into the records [begin, end).
func (s *Store) WriteRecords(records *gpuaccel.Buffer, scope Scope, begin, end int, from Rows) {
	s.copyRecords(s.kernels.from(begin).writeRecords, records, scope, end, from)
}

// ReadRecords copies the records [begin, end) into particles.
func (s *Store) ReadRecords(records *gpuaccel.Buffer, scope Scope, begin, end int, to Rows) {
	s.copyRecords(s.kernels.from(begin).readRecords, records, scope, end, to)
}

func (s *Store) copyRecords(launch func(int, recordArgs), records *gpuaccel.Buffer, scope Scope, end int, rows Rows) {
	args := recordArgs{records: kernel.Ints{Buffer: records}, recordStride: s.RecordWords(scope), wordStride: 1,
		index: kernel.Ints{Buffer: rows.Index}, first: rows.First}
	for fields := range slices.Chunk(s.fieldsOf(scope), fieldsPerLaunch) {
		args.field = wordsIn(fields)
		launch(end, args)
		args.offset += wordsOf(fields)
	}
}

// Reorder keeps n particles: the one at order[i] moves to i. Ghosts are dropped.
func (s *Store) Reorder(order *gpuaccel.Buffer, n int) {
	for fields := range slices.Chunk(s.fieldsOf(Owned), fieldsPerLaunch) {
		words := wordsOf(fields)
		// Neighboring GPU threads should touch neighboring words; one host thread should.
		args := recordArgs{records: kernel.Ints{Buffer: s.Scratch(gpuaccel.Int32, n*words)},
			recordStride: 1, wordStride: n, index: kernel.Ints{Buffer: order}, field: wordsIn(fields)}
		if s.device.Info().IsHost() {
			args.recordStride, args.wordStride = words, 1
		}
		s.kernels.writeRecords(n, args)
		args.index = kernel.Ints{}
		s.kernels.readRecords(n, args)
	}
	s.Resize(n, 0)
}

func wordsIn(fields []anyField) (args [fieldsPerLaunch]fieldArgs) {
	for k, f := range fields {
		args[k] = fieldArgs{kernel.IntsOf(f), f.base().words()}
	}
	return args
}
