package traces

import "iter"

// A Sale is a price that a broker agreed with a site for a job. A job's rows are in order.
type Sale struct {
	RunID    int64   `parquet:"run_id,delta"`
	Job      string  `parquet:"job"`       // the job sold
	Site     *string `parquet:"site,dict"` // the seller
	Time     float64 `parquet:"time"`      // when it was agreed
	Price    float64 `parquet:"price"`     // what was agreed
	Paid     float64 `parquet:"paid"`      // the price, if the job is done and this is its last sale; otherwise 0
	ListCost float64 `parquet:"list_cost"` // the list price of the attempts and transfers that started under this sale, with their rent
}

// A Site is the accounts of one site. Only a run that has a cost has rows.
type Site struct {
	RunID      int64    `parquet:"run_id,delta"`
	Site       *string  `parquet:"site"`        // null for the hosts and stores without one
	Sales      int64    `parquet:"sales"`       // its number of rows in `sales`
	Revenue    float64  `parquet:"revenue"`     // its hosts' `cost`, less its sales' `list_cost`, plus their `paid`
	EnergyCost *float64 `parquet:"energy_cost"` // of its hosts and stores
	RentalCost *float64 `parquet:"rental_cost"` // of its rented hosts
	Expenses   float64  `parquet:"expenses"`    // energy cost plus rental cost
	Profit     float64  `parquet:"profit"`      // revenue − expenses
}

// Sales yields the sales table.
func (r *Result) Sales() iter.Seq2[Sale, error] {
	return typed(r, "sales", func(row *Sale) int64 { return row.RunID })
}

// Sites yields the sites table.
func (r *Result) Sites() iter.Seq2[Site, error] {
	return typed(r, "sites", func(row *Site) int64 { return row.RunID })
}
