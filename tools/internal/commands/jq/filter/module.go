package filter

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/jsonread"
	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// module is a library, as the functions that it defines. It has none while it is being loaded.
type module struct {
	functions []*name
	loaded    bool
}

func (s scope) withImports(imports []syntax.Import, origin string) (scope, error) {
	for _, directive := range imports {
		var err error
		if directive.IsData {
			s, err = s.withData(directive, origin)
		} else {
			s, err = s.withLibrary(directive, origin)
		}
		if optional := directive.Meta.Get("optional"); err != nil && optional != value.Bool(true) {
			return s, err
		}
	}
	return s, nil
}

func (s scope) withData(directive syntax.Import, origin string) (scope, error) {
	file, err := s.findModule(directive, ".json", origin)
	if err != nil {
		return s, err
	}
	var data value.Value = value.Text(file.Text)
	if directive.Meta.Get("raw") != value.Bool(true) {
		values, err := jsonread.OfText(file.Text).All()
		if err != nil {
			return s, fmt.Errorf("error loading data file %s: %w", file.Name, err)
		}
		data = value.NewArray(values...)
	}
	f, alias := &function{body: constant(data)}, directive.Alias
	return s.declare("$"+alias, f).declare("$"+alias+"::"+alias, f), nil
}

func (s scope) withLibrary(directive syntax.Import, origin string) (scope, error) {
	file, err := s.findModule(directive, ".jq", origin)
	if err != nil {
		return s, err
	}
	library, err := s.loadLibrary(file)
	if err != nil {
		return s, err
	}
	prefix := ""
	if directive.Alias != "" {
		prefix = directive.Alias + "::"
	}
	for _, n := range slices.Backward(library.functions) {
		s = s.declare(prefix+n.text, n.function)
	}
	return s, nil
}

func (m *machine) loadLibrary(file syntax.Source) (*module, error) {
	if library := m.modules[file.Name]; library != nil {
		if !library.loaded {
			return nil, fmt.Errorf("circular import of %s", file.Name)
		}
		return library, nil
	}
	library := &module{}
	m.modules[file.Name] = library
	program, err := syntax.Parse(file)
	if err != nil {
		return nil, err
	}
	imported, err := scope{machine: m, source: &file}.withImports(program.Imports, path.Dir(file.Name))
	if err != nil {
		return nil, err
	}
	own, rest := imported.withDefinitions(program.Body)
	if rest != nil {
		return nil, errors.New("library should only have function definitions, not a main expression")
	}
	for n := own.names; n != imported.names; n = n.outer {
		library.functions = append(library.functions, n)
	}
	library.loaded = true
	return library, nil
}

func (m *machine) findModule(directive syntax.Import, suffix, origin string) (syntax.Source, error) {
	relative := directive.Path
	if slices.Contains(strings.Split(relative, "/"), "..") {
		return syntax.Source{}, fmt.Errorf("%s (%s)", "Relative paths to modules may not traverse to parent directories", relative)
	}
	for _, dir := range m.searchPath(directive.Meta.Get("search"), origin) {
		for _, name := range [...]string{relative, relative + "/jq/main", relative + "/" + path.Base(relative)} {
			name = path.Join(dir, name+suffix)
			if text, err := m.ReadFile(name); err == nil {
				return syntax.Source{Name: name, Text: string(text)}, nil
			}
		}
	}
	return syntax.Source{}, fmt.Errorf("module not found: %s", relative)
}

// searchPath returns the directories to look in, given a directive's own.
func (m *machine) searchPath(own value.Value, origin string) []string {
	dirs := []string{"."}
	if own != nil {
		dirs = nil
		for _, item := range asList(own) {
			dir := value.ToString(item)
			if dir != "." && !path.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
				dir = path.Join(origin, dir)
			}
			dirs = append(dirs, dir)
		}
	}
	dirs = append(dirs, m.SearchPath...)
	for i, dir := range dirs {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dirs[i] = path.Join(m.Home, rest)
		}
	}
	return dirs
}

func (m *machine) moduleMeta(in value.Value) (value.Value, error) {
	name, ok := in.(value.String)
	if !ok {
		return nil, value.Errorf("modulemeta input module name must be a string")
	}
	file, err := m.findModule(syntax.Import{Path: string(name), Meta: value.NewObject()}, ".jq", m.Origin)
	if err != nil {
		return nil, catchable(err)
	}
	program, err := syntax.Parse(file)
	if err != nil {
		return nil, catchable(err)
	}
	deps, defs := value.NewArray(), value.NewArray()
	for _, directive := range program.Imports {
		if directive.Alias != "" {
			directive.Meta.Put("as", value.String(directive.Alias))
		}
		directive.Meta.Put("is_data", value.Bool(directive.IsData))
		directive.Meta.Put("relpath", value.String(directive.Path))
		deps.Items = append(deps.Items, directive.Meta)
	}
	for n := program.Body; n != nil && n.Kind == syntax.Define; n = n.Args[1] {
		defs.Items = append(defs.Items, value.String(signature(n.Name, len(n.Params))))
	}
	program.Meta.Put("deps", deps)
	program.Meta.Put("defs", defs)
	return program.Meta, nil
}
