package cli

// ReadInput returns the whole content of an operand, where "-" is standard input.
func ReadInput(name string) ([]byte, error) {
	f, err := OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	return f.ReadAll()
}
