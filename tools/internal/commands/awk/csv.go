package awk

import "strings"

// csvSplitter takes the place of FS under --csv.
var csvSplitter = splitter{style: byComma}

// useCSV makes records and fields those of CSV, whatever RS and FS are.
func (in *interp) useCSV() {
	in.csv = true
	in.procinfo.set("CSV", number(1))
}

// readCSV returns the text up to a newline that is outside quotes, with each CRLF made LF.
func (in *interp) readCSV(r *reader) (record string, ok bool) {
	length, quoted := 0, false
	for ; r.pos+length < len(r.data) || r.fill(); length++ {
		b := r.data[r.pos+length]
		if b == '\n' && !quoted {
			break
		}
		quoted = quoted != (b == '"')
	}
	end := min(r.pos+length+1, len(r.data))
	record, r.pos = stringOf(r.data[r.pos:end]), end
	if record == "" {
		return "", false
	}
	ended := len(record) > length
	record = strings.ReplaceAll(record, "\r\n", "\n")
	in.rt.value = text("")
	if ended {
		record, in.rt.value = record[:len(record)-1], text("\n")
	}
	return record, true
}

// appendCSVFields splits a record. An empty one has no fields.
func appendCSVFields(fields []value, record string) []value {
	for more := record != ""; more; {
		var field string
		if strings.HasPrefix(record, `"`) {
			field, record, more = cutQuoted(record[1:])
		} else {
			field, record, more = strings.Cut(record, ",")
		}
		fields = append(fields, input(field))
	}
	return fields
}

// cutQuoted reads a field whose opening quote has gone. A quote that is neither doubled nor at its end is just a character.
func cutQuoted(text string) (field, rest string, more bool) {
	for {
		before, after, found := strings.Cut(text, `"`)
		field += before
		switch {
		case !found || after == "":
			return field, "", false
		case after[0] == ',':
			return field, after[1:], true
		}
		field, text = field+`"`, strings.TrimPrefix(after, `"`)
	}
}
