package ingest

import (
	"context"

	"judou/index"
	"judou/store"
)

// leastToAdapt is the characters from which an upload's model learns from the text. A smaller corpus
// has little to teach, and the model that the store must then keep would be several times its size.
const leastToAdapt = 250_000

// An uploadModel is the word model that uploads chose.
type uploadModel struct {
	Name  string
	Chars int64 // that the store had then
}

// leftToUser stands for a model, or for none, that the user chose. Uploads never change that.
var leftToUser = uploadModel{Name: "-"}

func leaveModelToUser(tx *store.Tx) error {
	l, err := readLedger(tx.Base())
	if err != nil || l.UploadModel == leftToUser {
		return err
	}
	l.UploadModel = leftToUser
	return tx.SetLedger(l)
}

// carryOutAndTag is [plan.carryOut], after which every word is tagged unless the user removed the tags. The model learns again whenever
// the corpus about doubles. So a small first upload does not decide the words of a large one, and all the tagging stays linear.
func (p *plan) carryOutAndTag(ctx context.Context, tx *store.Tx) error {
	stored, coming := tx.Base().Total().Size.Chars, int64(0)
	for _, j := range p.jobs {
		coming += j.stamp.Size / 2 // a guess, since knowing would mean tagging the new text twice
	}
	chosen, layer := p.ledger.UploadModel, tx.Base().Layer(index.WordLayer)
	if chosen == leftToUser {
		return p.carryOut(ctx, tx)
	}
	if layer != nil {
		isDue := layer.Definition == nil || stored+coming >= 2*min(stored, chosen.Chars)
		if len(p.jobs) == 0 || layer.Model != chosen.Name || !isDue {
			return p.carryOut(ctx, tx)
		}
		if err := tx.RemoveLayer(index.WordLayer); err != nil {
			return err
		}
	}
	if err := p.carryOut(ctx, tx); err != nil {
		return err
	}
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	chars := snapshot.Total().Size.Chars
	if p.change.progress != nil {
		p.change.progress(0, chars) // learning comes first, and has no measure
	}
	model, err := TagRequest{NoAdapt: chars < leastToAdapt}.model(ctx, snapshot)
	if err != nil {
		return err
	}
	if err := addWordLayer(tx, model); err != nil {
		return err
	}
	p.ledger.UploadModel = uploadModel{model.Name(), chars}
	if err := tx.SetLedger(p.ledger); err != nil {
		return err
	}
	return updateLayers(ctx, tx, &textChange{progress: p.change.progress})
}
