package awk

// catch runs an action, and returns how it ended even if that was thrown.
func (in *interp) catch(run action) (ending flow) {
	stack, values := in.callStack, len(in.values)
	defer func() {
		if r := recover(); r != nil {
			var thrown bool
			ending, thrown = r.(flow)
			if !thrown {
				panic(r)
			}
			in.callStack, in.values = stack, in.values[:values]
		}
	}()
	return run()
}

// runSection runs the rules of BEGIN or the like. It passes an exit on.
func (in *interp) runSection(name string, rules action) flow {
	if rules == nil {
		return flowOn
	}
	outer := in.section
	in.section = name
	ending := in.catch(rules)
	in.section = outer
	switch {
	case ending == flowExit:
		panic(ending)
	case ending == flowNext:
		in.fatalf("`next' cannot be called from a `%s' rule", name)
	case ending == flowNextFile && name != "BEGINFILE":
		in.fatalf("`nextfile' cannot be called from a `%s' rule", name)
	}
	return ending
}

// readInput runs the main rules until the input ends or nextfile is used.
func (in *interp) readInput() flow {
	for {
		line, ok := in.nextRecord()
		if !ok {
			return flowOn
		}
		in.record.set(line, kindInput)
		if in.rules() == flowNextFile {
			return flowNextFile
		}
	}
}

func (in *interp) run(readsInput bool) {
	defer in.finish()
	in.catch(func() flow {
		in.runSection("BEGIN", in.begin)
		for readsInput {
			switch in.catch(in.readInput) {
			case flowNextFile:
				in.closeFile()
			case flowOn, flowExit:
				readsInput = false
			}
		}
		return flowOn
	})
	in.commitEdit()
	in.catch(func() flow { return in.runSection("END", in.end) })
}

// finish runs even after a fatal error, which keeps what was printed and
// leaves a file that was being edited as it was.
func (in *interp) finish() {
	if in.main.edit != nil {
		in.main.edit.Abandon()
	}
	in.closeAll()
}
