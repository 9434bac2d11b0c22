package vfs

// prepareToMove makes a tree the overlay's, and charges for its new names. This
// is the part of a rename that takes time; if it fails, the source gets back what was taken.
func (f *FS) prepareToMove(from, to place) error {
	p := moving{FS: f, withBytes: from.mount() != to.mount()}
	// A file on its own is usually moved to be edited or kept, so it is not left to the source.
	if n := from.node; !n.owned && n.mode.IsRegular() && n.sourceSize <= min(maxCompared, (f.quota-f.used)/2) {
		p.withBytes = true
	}
	err := p.ownTree(from)
	if err == nil && !f.journal.isVolatile(from.path(), from.mount()) {
		err = f.pinIfVolatile(from.node, to)
	}
	if err == nil {
		err = f.chargeForMove(from, to)
	}
	if err != nil {
		for _, at := range p.taken {
			f.disown(at)
		}
	}
	return err
}

type moving struct {
	*FS
	withBytes bool
	taken     []place
}

func (p *moving) ownTree(at place) error {
	if err := p.interrupted(); err != nil {
		return err
	}
	if err := p.ownOne(at); err != nil || at.node.dir == nil {
		return err
	}
	entries, err := p.list(at.node)
	if err != nil {
		return err
	}
	for _, e := range entries {
		n, err := p.child(at.node, e.Name)
		if n != nil {
			err = p.ownTree(place{at.node, e.Name, n})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *moving) ownOne(at place) (err error) {
	n := at.node
	wasOwned, found := n.owned, n.stamp()
	if p.withBytes {
		err = p.copyUp(at)
	} else {
		err = p.own(at)
	}
	if err != nil || wasOwned {
		return err
	}
	p.taken = append(p.taken, at)
	// The file moves as it is now, whatever was read of it before.
	m, name := at.mount(), at.path()
	if m.taken[name].base.Unhashed() != found {
		p.rebase(m, name, found, nil)
	}
	return nil
}

// disown undoes own and copyUp for a node that was not changed since.
func (f *FS) disown(at place) {
	n, name := at.node, at.path()
	f.used -= nameCost(name) + n.held()
	f.dropTaken(at.mount(), name)
	f.journal.noteGone(name)
	n.owned, n.data, n.target, n.paths = false, nil, "", nil
	if n.dir != nil {
		f.cachedDirs = append(f.cachedDirs, n)
	} else if n.opens == 0 {
		delete(at.parent.dir.entries, at.name)
	}
}
