package traces

import "iter"

// A Sale is a price that a broker has agreed with a site for a job.
type Sale struct {
	RunID    int64   `parquet:"run_id,delta"`
	Job      string  `parquet:"job"`
	Site     *string `parquet:"site,dict"` // nil for that of the hosts without one
	Time     float64 `parquet:"time"`
	Price    float64 `parquet:"price"`
	Paid     float64 `parquet:"paid"`      // the price, if the job is done and was not sold again; otherwise 0
	ListCost float64 `parquet:"list_cost"` // of the job's attempts and transfers that started under this sale, which the site bears
}

// A Site is the accounts of one site. Only a run that has a cost has rows.
type Site struct {
	RunID      int64    `parquet:"run_id,delta"`
	Site       *string  `parquet:"site"`    // nil for the hosts and stores without one
	Sales      int64    `parquet:"sales"`   // its rows in that table
	Revenue    float64  `parquet:"revenue"` // what its hosts charge at list prices, less the list cost of its sales, plus what those were paid
	EnergyCost *float64 `parquet:"energy_cost"`
	RentalCost *float64 `parquet:"rental_cost"`
	Expenses   float64  `parquet:"expenses"` // those two together
	Profit     float64  `parquet:"profit"`
}

// Sales yields the sales table.
func (r *Result) Sales() iter.Seq2[Sale, error] {
	return typed(r, "sales", func(row *Sale) int64 { return row.RunID })
}

// Sites yields the sites table.
func (r *Result) Sites() iter.Seq2[Site, error] {
	return typed(r, "sites", func(row *Site) int64 { return row.RunID })
}
