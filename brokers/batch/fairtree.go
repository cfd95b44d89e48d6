package batch

import (
	"cmp"
	"math"
	"slices"
)

// A fairTree is Slurm's Fair Tree, with accounts below the root and users below those. Among siblings, the one with
// the greater share for its usage goes first, with all its users. A user's factor is its rank from the last, over the number of users.
// Tied users have one rank, and the users of tied accounts are ranked together. The tree has the users who have had a job so far.
type fairTree struct {
	shares   map[string]float64 // of "account" and "account/user"
	decay    float64
	accounts map[string]*treeAccount
	users    map[[2]string]*association
	ranked   []*association
}

// A treeAccount sums up its users.
type treeAccount struct {
	shares, usersShares, used float64
}

// An association is a user in an account.
type association struct {
	account *treeAccount
	shares  float64
	usage   usage
	factor  float64

	accountLevel, level float64 // shares for usage, which Slurm calls Level FS
}

func newFairTree(shares map[string]float64, halfLife float64) fairTree {
	return fairTree{shares: shares, decay: shareOf(math.Ln2, halfLife), accounts: map[string]*treeAccount{}, users: map[[2]string]*association{}}
}

func (t *fairTree) sharesOf(name string) float64 {
	if shares, given := t.shares[name]; given {
		return shares
	}
	return 1
}

// associationOf gives a new one the highest factor, until the next ranking.
func (t *fairTree) associationOf(account, user string) *association {
	if a := t.users[[2]string{account, user}]; a != nil {
		return a
	} else if t.accounts[account] == nil {
		t.accounts[account] = &treeAccount{shares: t.sharesOf(account)}
	}
	a := &association{account: t.accounts[account], shares: t.sharesOf(account + "/" + user), usage: usage{decay: t.decay}, factor: 1}
	a.account.usersShares += a.shares
	t.users[[2]string{account, user}], t.ranked = a, append(t.ranked, a)
	return a
}

func (t *fairTree) rank(now float64) {
	for _, a := range t.ranked {
		a.account.used = 0
	}
	for _, a := range t.ranked {
		a.account.used += a.usage.at(now)
	}
	for _, a := range t.ranked {
		b := a.account
		a.accountLevel, a.level = level(b.shares, b.used), level(shareOf(a.shares, b.usersShares), shareOf(a.usage.at(now), b.used))
	}
	order := func(a, b *association) int {
		if a.accountLevel != b.accountLevel {
			return cmp.Compare(b.accountLevel, a.accountLevel)
		}
		return cmp.Compare(b.level, a.level)
	}
	slices.SortFunc(t.ranked, order)
	for i, a := range t.ranked {
		a.factor = float64(len(t.ranked)-i) / float64(len(t.ranked))
		if i > 0 && order(t.ranked[i-1], a) == 0 {
			a.factor = t.ranked[i-1].factor
		}
	}
}

// level is +Inf without usage, unless there are no shares either.
func level(shares, used float64) float64 {
	if shares == 0 {
		return 0
	}
	return shares / used
}
