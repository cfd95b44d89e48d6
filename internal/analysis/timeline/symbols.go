package timeline

// A Name stands for a text of one [Log]: of a job, a task, a host, a status. The zero Name is the empty text.
type Name int32

// Names numbers texts, so that rows are small and compare quickly.
type Names struct {
	texts   []string
	numbers map[string]Name
}

func newNames(expected int64) *Names {
	const mostExpected = 1 << 24 // a damaged count must not take all memory
	expected = max(0, min(expected, mostExpected))
	n := &Names{append(make([]string, 0, expected+expected/64+64), ""), make(map[string]Name, expected)}
	n.numbers[""] = 0
	return n
}

// Of returns a text's name, which it adds if need be.
func (n *Names) Of(text string) Name {
	if last := Name(len(n.texts) - 1); n.texts[last] == text { // a job of one task has its name
		return last
	}
	name, known := n.numbers[text]
	if !known {
		name = Name(len(n.texts))
		n.texts, n.numbers[text] = append(n.texts, text), name
	}
	return name
}

// OfNear is Of for a table that comes in about the order of the names. It spares the map's misses of the cache.
func (n *Names) OfNear(text string, near Name) Name {
	for _, step := range [...]Name{1, 0, 2, -1, 3, -2, 4, -3, 5, -4, 6, 7, 8} {
		if n.is(near+step, text) {
			return near + step
		}
	}
	return n.Of(text)
}

func (n *Names) is(name Name, text string) bool {
	return name >= 0 && int(name) < len(n.texts) && n.texts[name] == text
}

// OfOptional is Of for a column with nulls.
func (n *Names) OfOptional(text *string) Name {
	if text == nil {
		return 0
	}
	return n.Of(*text)
}

// Find returns a text's name, or one that no text has. It tries a guess first.
func (n *Names) Find(text string, guess Name) Name {
	if n.is(guess, text) {
		return guess
	} else if name, known := n.numbers[text]; known {
		return name
	}
	return -1
}

// Text returns what a name stands for.
func (n *Names) Text(name Name) string { return n.texts[name] }

// Len is one more than the last name.
func (n *Names) Len() int { return len(n.texts) }
