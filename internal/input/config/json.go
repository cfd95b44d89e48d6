package config

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridloom/gridloom/internal/input"
)

// ParseJSON reads a file that is one JSON value.
func ParseJSON(file *input.File) (*Node, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(file.Text))
	node, err := readJSON(decoder, file)
	if err == nil {
		if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
			return node, nil
		}
		err = errors.New("text follows the JSON value")
	}
	return nil, file.AtOffset(int(decoder.InputOffset())).Locate(err)
}

func readJSON(decoder *jsontext.Decoder, file *input.File) (*Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	node := &Node{At: file.AtOffset(int(decoder.InputOffset()))}
	if decoder.StackDepth() > mostNesting {
		return nil, errTooDeep
	}
	switch token.Kind() {
	case 'n':
		return node, nil
	case '[':
		node.Kind = List
	case '{':
		node.Kind = Map
	default:
		node.Kind, node.Text = Scalar, token.String()
		return node, nil
	}
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		item, err := readJSON(decoder, file)
		if err != nil {
			return nil, err
		}
		if node.Kind == List {
			node.Items = append(node.Items, item)
			continue
		}
		value, err := readJSON(decoder, file)
		if err != nil {
			return nil, err
		}
		node.Entries = append(node.Entries, Entry{item.Text, item.At, value})
	}
	_, err = decoder.ReadToken()
	return node, err
}

// MarshalJSON keeps the order of keys, and the spelling of numbers.
func (n *Node) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := n.writeJSON(jsontext.NewEncoder(&text))
	return text.Bytes(), err
}

func (n *Node) writeJSON(encoder *jsontext.Encoder) error {
	var errs []error
	write := func(token jsontext.Token) { errs = append(errs, encoder.WriteToken(token)) }
	switch n.Kind {
	case Null:
		write(jsontext.Null)
	case Scalar:
		bare := jsontext.Value(n.Text)
		if kind := bare.Kind(); (kind == '0' || kind == 't' || kind == 'f') && bare.IsValid() && len(bytes.TrimSpace(bare)) == len(bare) {
			return encoder.WriteValue(bare)
		}
		write(jsontext.String(n.Text))
	case List:
		write(jsontext.BeginArray)
		for _, item := range n.Items {
			errs = append(errs, item.writeJSON(encoder))
		}
		write(jsontext.EndArray)
	case Map:
		write(jsontext.BeginObject)
		for _, e := range n.Entries {
			write(jsontext.String(e.Key))
			errs = append(errs, e.Value.writeJSON(encoder))
		}
		write(jsontext.EndObject)
	}
	return errors.Join(errs...)
}
