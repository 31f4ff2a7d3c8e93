package comma

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"judou/comma/maxent"
	"judou/internal/message"
	"judou/internal/modelfile"
)

// A Model classifies commas. It is safe for concurrent use.
type Model struct {
	tree *maxent.Model // P(c | t, s), the paper's classifier
	// The two networks that [Blend] adds; nil if they were not trained.
	words, phrases *maxent.Network
	alpha          float64
	blend          blendWeights
}

// Alpha returns the α of the paper's joint score: 0.5, unless the model was tuned.
func (m *Model) Alpha() float64 { return m.alpha }

// CanBlend reports whether the model was trained on [AllFeatures], as [Blend] needs. Not promised.
func (m *Model) CanBlend() bool { return m != nil && m.words != nil }

// TrainOptions say how to train. Start from [DefaultTraining] or [PaperTraining].
type TrainOptions struct {
	TreeFeatures FeatureSet // for the tree classifier: PaperFeatures or TreeFeatures
	Variance     float64    // of its Gaussian prior; 0 for none
	Iterations   int        // that it runs; 0 runs until it has all but stopped improving
	TreeOnly     bool       // leave out what only Blend needs
}

// DefaultTraining returns the options that give the best model.
func DefaultTraining() TrainOptions { return TrainOptions{TreeFeatures: TreeFeatures, Variance: 1} }

// PaperTraining returns the paper's setting: its own features, no prior and 100 iterations.
func PaperTraining() TrainOptions { return TrainOptions{TreeFeatures: PaperFeatures, Iterations: 100} }

// Needs returns the features that training with these options uses. Not promised.
func (opts TrainOptions) Needs() FeatureSet {
	if opts.TreeOnly {
		return opts.TreeFeatures
	}
	return AllFeatures
}

// Train learns a model from commas with their features, as [Analyze] gives
// them. The same instances in the same order give the same model. It can use
// [Blend] if they have [AllFeatures]. Not promised.
func Train(ctx context.Context, instances iter.Seq2[Instance, error], opts TrainOptions) (*Model, error) {
	if opts.TreeFeatures != PaperFeatures && opts.TreeFeatures != TreeFeatures {
		return nil, message.BadRequest("the tree classifier needs PaperFeatures or TreeFeatures; start from DefaultTraining")
	}
	var trees, words, phrases maxent.Dataset
	var kept []string
	add := func(data *maxent.Dataset, instance Instance, wanted func(string) bool) {
		kept = slices.DeleteFunc(append(kept[:0], instance.Features...), func(feature string) bool { return !wanted(feature) })
		if len(kept) > 0 || data == &trees {
			data.Add(int(instance.Class), kept)
		}
	}
	for instance, err := range instances {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		add(&trees, instance, opts.TreeFeatures.Has)
		if !opts.TreeOnly {
			add(&words, instance, forWordNetwork)
			add(&phrases, instance, forPhraseNetwork)
		}
	}
	if trees.Len() == 0 {
		return nil, message.Errorf("there are no commas to train on")
	}

	m := &Model{alpha: defaultAlpha, blend: defaultBlend}
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.Go(func() (err error) {
		m.tree, err = maxent.Train(ctx, &trees, maxent.Options{Classes: NumClasses, Variance: opts.Variance, Iterations: opts.Iterations})
		return err
	})
	if words.Len() > 0 && phrases.Len() > 0 {
		jobs.Go(func() (err error) { m.words, err = maxent.TrainNetwork(ctx, &words, NumClasses); return err })
		jobs.Go(func() (err error) { m.phrases, err = maxent.TrainNetwork(ctx, &phrases, NumClasses); return err })
	}
	if err := jobs.Wait(); err != nil {
		return nil, err
	}
	return m, nil
}

func forWordNetwork(feature string) bool   { g := group(feature); return g == "text" || g == "bag" }
func forPhraseNetwork(feature string) bool { g := group(feature); return g == "text" || g == "phrase" }

// The body of a model's file holds three zero bytes, α and the blend's weights
// as float64, the tree classifier, and then both networks or neither.
var modelFile = modelfile.Format[*Model]{
	Kind: "comma model", Version: 1, Name: "comma model", Hint: message.Note("make one with \"{op comma train}\""),
	Encode: (*Model).encode, Decode: decodeModel,
}

func (m *Model) encode(w *modelfile.Writer) {
	modelfile.WriteNumbers(w, make([]int8, 3))
	modelfile.WriteNumbers(w, []float64{m.alpha}, m.blend[:])
	m.tree.Encode(w)
	if m.CanBlend() {
		m.words.Encode(w)
		m.phrases.Encode(w)
	}
}

func decodeModel(r *modelfile.Reader) *Model {
	zeros, numbers := r.Take(3), modelfile.ReadNumbers[float64](r, 1+len(defaultBlend))
	if !r.Require(string(zeros) == "\x00\x00\x00") || !r.Require(CheckAlpha(numbers[0]) == nil) {
		return nil
	}
	m := &Model{alpha: numbers[0], blend: blendWeights(numbers[1:]), tree: maxent.DecodeModel(r, NumClasses)}
	if r.Len() > 0 {
		m.words, m.phrases = maxent.DecodeNetwork(r, NumClasses), maxent.DecodeNetwork(r, NumClasses)
	}
	return m
}

// WriteTo writes the model in the form that [ReadModel] reads.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return modelFile.Write(w, m) }

// ReadModel reads a model, and refuses one that is damaged or of another version.
func ReadModel(r io.Reader) (*Model, error) { return modelFile.Read(r) }

// LoadModel reads the model in a file.
func LoadModel(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := ReadModel(f)
	if err != nil {
		return nil, message.Errorf("%s: %w", path, err)
	}
	return m, nil
}
