// Package xmlwalk visits the elements of an XML file, with their lines. It reads
// no DTD, and expands only the entities that XML itself defines.
package xmlwalk

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/gridloom/gridloom/internal/input"
)

// deepest limits the nesting of elements; real files have under ten levels.
const deepest = 1000

// An Element is a start tag, and a way into what it holds.
type Element struct {
	input.Position
	Name       string      // without a namespace
	Attributes []Attribute // only those without a namespace

	walker *walker
	closed bool
}

// An Attribute is a name and its value.
type Attribute struct{ Name, Value string }

type walker struct {
	file    *input.File
	decoder *xml.Decoder
	depth   int
}

// Walk checks that the file is one well-formed element called root, and visits it.
func Walk(file *input.File, root string, visit func(*Element) error) error {
	w := &walker{file: file, decoder: xml.NewDecoder(bytes.NewReader(withPlainComments(file.Text)))}
	w.decoder.CharsetReader = toUTF8
	found := false
	document := &Element{walker: w}
	err := document.Children(func(e *Element) error {
		switch {
		case found:
			return e.Errorf("<%s> comes after the end of <%s>; move it inside", e.Name, root)
		case e.Name != root:
			return e.Errorf("the root element must be <%s>, not <%s>", root, e.Name)
		}
		found = true
		return visit(e)
	})
	if err == nil && !found {
		return file.AtOffset(len(file.Text)).Errorf("the file ends before its <%s> element; is it truncated?", root)
	}
	return err
}

func toUTF8(label string, text io.Reader) (io.Reader, error) {
	// input.File has converted UTF-16, and the library would read bytes beyond ASCII as Windows-1252.
	if label = strings.ToLower(label); strings.HasPrefix(label, "utf-16") || strings.HasSuffix(label, "ascii") {
		return text, nil
	}
	return charset.NewReaderLabel(label, text)
}

// Attribute returns an attribute's value, or "" if there is none.
func (e *Element) Attribute(name string) string {
	for _, a := range e.Attributes {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}

// Text returns what an element holds that has no children.
func (e *Element) Text() (string, error) {
	var text []byte
	for !e.closed {
		token, err := e.walker.next()
		if err != nil {
			return "", e.walker.malformed(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			return "", e.Errorf("<%s> cannot be inside <%s>; close that first", token.Name.Local, e.Name)
		case xml.EndElement:
			e.closed = true
		case xml.CharData:
			text = append(text, token...)
		}
	}
	return string(text), nil
}

// Children visits the elements directly inside e, and passes over whatever a
// visit does not enter. Errors without a position get that of the child.
//
// Text between the children is an error: it is usually a tag that has lost its "<".
func (e *Element) Children(visit func(*Element) error) error {
	w := e.walker
	for !e.closed {
		line, _ := w.decoder.InputPos()
		token, err := w.next()
		if errors.Is(err, io.EOF) { // inside an element it is a syntax error instead
			return nil
		} else if err != nil {
			return w.malformed(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = w.enter(token, line, visit)
		case xml.EndElement:
			e.closed = true
		case xml.CharData:
			if text := bytes.TrimLeft(token, space); len(text) > 0 {
				line += bytes.Count(token[:len(token)-len(text)], []byte{'\n'})
				err = w.file.At(line).Errorf("stray text %.30q; make it a tag or a comment", bytes.TrimSpace(text))
			}
		case xml.Directive:
			if bytes.Contains(token, []byte("<!ATTLIST")) {
				err = w.file.At(line).Errorf("attribute defaults in a DOCTYPE are not supported; write them on the elements")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) enter(tag xml.StartElement, line int, visit func(*Element) error) error {
	const mostAttributes = 100 // keeps the search for repeats cheap
	e := &Element{Position: w.file.At(line), Name: tag.Name.Local, walker: w}
	if len(tag.Attr) > mostAttributes {
		return e.Errorf("<%s> has %d attributes; at most %d are supported", e.Name, len(tag.Attr), mostAttributes)
	}
	e.Attributes = make([]Attribute, 0, len(tag.Attr))
	for _, a := range tag.Attr {
		name := a.Name.Local
		if a.Name.Space != "" || name == "xmlns" {
			continue
		}
		if slices.ContainsFunc(e.Attributes, func(earlier Attribute) bool { return earlier.Name == name }) {
			return e.Errorf("<%s> has the attribute %s twice; keep one", e.Name, name)
		}
		if err := input.CheckText(a.Value); err != nil {
			return e.Locate(err)
		}
		e.Attributes = append(e.Attributes, Attribute{name, a.Value})
	}
	if err := visit(e); err != nil || e.closed {
		return e.Locate(err)
	}
	for inside := w.depth; w.depth >= inside; {
		if _, err := w.next(); err != nil {
			return w.malformed(err)
		}
	}
	return nil
}

func (w *walker) next() (xml.Token, error) {
	token, err := w.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if w.depth++; w.depth > deepest {
			err = fmt.Errorf("elements are nested more than %d deep", deepest)
		}
	case xml.EndElement:
		w.depth--
	}
	return token, err
}

func (w *walker) malformed(err error) error {
	line, _ := w.decoder.InputPos()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = fmt.Errorf("invalid XML: %s", syntax.Msg)
		if strings.HasPrefix(syntax.Msg, "unexpected EOF") {
			err = errors.New("the file ends inside an element; is it truncated?")
		} else if syntax.Msg == "invalid UTF-8" {
			err = errors.New("this is not valid text; save the file as UTF-8, or declare its encoding")
		}
	}
	return w.file.At(line).Locate(err)
}
