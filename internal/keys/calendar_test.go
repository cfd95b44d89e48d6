package keys

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
)

// datedFiles has one file, whose text is given, and collects the warnings.
func datedFiles(text *string, warnings *[]string) *Files {
	return &Files{
		Open:     func(*config.Node) (*input.File, error) { return input.NewFile("c.csv", []byte(*text)) },
		Warn:     func(_ string, notes []string) { *warnings = append(*warnings, notes...) },
		Calendar: new(Calendar),
	}
}

// readIntensity returns a file's samples and warnings, or its error, as text. The options are keys and values.
func readIntensity(text string, options ...string) string {
	n := (&config.Node{Kind: config.Map}).With("use", config.NewScalar("c.csv", input.Position{}))
	for i := 0; i < len(options); i += 2 {
		n = n.With(options[i], config.NewScalar(options[i+1], input.Position{}))
	}
	var warnings []string
	s, err := readSamples(carbonKey, n, datedFiles(&text, &warnings))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(s.times, s.values, s.end, warnings)
}

func TestDatesAsTheyAreSaved(t *testing.T) {
	type row struct {
		Timestamp time.Time `parquet:"timestamp,timestamp(millisecond)"`
		Intensity float64   `parquet:"carbon_intensity"`
	}
	var openDC bytes.Buffer
	if err := parquet.Write(&openDC, []row{{time.Unix(1e9, 0), 1}, {time.Unix(1e9+3600, 0), 2}}); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		openDC.String(),
		"2023-01-31 23:00:00,1\n2023-02-01 00:00:00,2",
		"Time,Carbon Intensity\n2023-01-31T23:00Z,1\n2023-02-01T01:00:00.000+01:00,2",
		"time,DE\n2023-02-01,2\n2023-01-31 23:00 UTC,1",
		"12/01/2023 23:00,1\n13/01/2023 00:00,2",
		"1/12/23 11:00 pm,1\n1/13/23 12:00 AM,2",
		"Zeit;Wert\n01.02.2023 23:00;1,0\n02.02.2023 00:00;2,0",
		"\"Jan 31, 2023 23:00\",1\n\"Feb 1, 2023 00:00\",2",
		"01/01/2023 00:00,1\n01/01/2023 01:00,2", // the same day either way
		"Datetime (UTC),Zone Id,Carbon Intensity gCO₂eq/kWh (direct),Carbon Intensity gCO₂eq/kWh (LCA)\r\n2023-01-01 00:00:00,X,8,1\r\n2023-01-01 01:00:00,X,9,2\r\n",
		"Datetime (UTC),Carbon intensity gCO₂eq/kWh (Life cycle),Carbon intensity gCO₂eq/kWh (direct)\n2023-01-01 00:00:00,1,8\n2023-01-01 01:00:00,2,9",
	} {
		if got, want := readIntensity(text), "[0 3600] [1 2] 7200 []"; got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestDatedSeries(t *testing.T) {
	const (
		twoWays = "time,a\n01/02/2023,1\n01/03/2023,2"
		hours   = "time,a\n2023-01-01 00:00,1\n2023-01-01 01:00,2\n2023-01-01 02:00,3\n2023-01-01 03:00,4\n"
		direct  = "Datetime (UTC),Carbon intensity (direct)\n2023-01-01,1\n2023-01-02,2"
	)
	for _, c := range []struct{ got, want string }{
		{readIntensity(twoWays), `c.csv:2: carbon_intensity: "01/02/2023" may be 1 February 2023 or 2 January 2023`},
		{readIntensity(twoWays, "dates", "month-first"), "[0 86400] [1 2]"},
		{readIntensity(twoWays, "dates", "day-first"), "[0 2.4192e+06] [1 2]"},
		{readIntensity("13/01/2023,1\n01/14/2023,2"), `c.csv:2: carbon_intensity: "01/14/2023" is no date like those before it`},
		{readIntensity("2023-02-30,1"), `c.csv:1: carbon_intensity: "2023-02-30" is no date`},
		{readIntensity("2023-01-01 00:00 CST,1"), "is no date"},
		{readIntensity(hours, "start", "2023-01-01 01:30"), "[0 1800 5400] [2 3 4] 9000 []"},
		{readIntensity(hours, "start", "2022-12-31"), "the start, 2022-12-31 00:00:00 UTC, is outside the series"},
		{readIntensity(hours, "start", "2023-01-01 04:00"), "is outside the series"},
		{readIntensity(hours, "start", "01/02/2023"), `start: "01/02/2023" may be`},
		{readIntensity(hours, "step", "2h"), "[0 7200 14400] [1 3 4] 14400 []"},
		{readIntensity(hours, "column", "b"), `c.csv:1: carbon_intensity: unknown column "b"`},
		{readIntensity(hours + "2023-01-01 03:00,5"), `c.csv:6: carbon_intensity: "2023-01-01 03:00" comes twice`},
		{readIntensity(hours + "2023-01-01 02:30,5"), "c.csv:6: carbon_intensity: the dates must be in order"},
		{readIntensity(hours + "2023-01-02 03:00,5"), "the figure of 2023-01-01 03:00:00 UTC holds for"},
		{readIntensity(strings.Replace(hours, ",2\n", ",\n", 1)), "[0 7200 10800] [1 3 4] 14400 [1 row left out for lack of a figure, the first on line 3"},
		{readIntensity(direct), "c.csv:1: carbon_intensity: there is no column of life-cycle carbon intensity"},
		{readIntensity(direct, "column", "Carbon intensity (direct)"), "[0 86400] [1 2]"},
		{readIntensity("0,1\n1h,2", "start", "2023-01-01"), "are for a series of the platform that has dates"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestSeriesOfOtherYearsBeginTogether(t *testing.T) {
	var (
		text     string
		warnings []string
	)
	files := datedFiles(&text, &warnings)
	for _, text = range []string{"2022-01-01,1\n2022-01-02,2", "2023-01-01,1\n2023-01-02,2"} {
		if s, err := readSeries(carbonKey, config.NewScalar("c.csv", input.Position{}), files); err != nil || s.At(86399) != 1 || s.At(86400) != 2 {
			t.Errorf("%q gives %v, %v", text, s, err)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "each is taken for time 0") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// The sums are those of the life-cycle column. Britain's file has been through a spreadsheet.
func TestAYearOfElectricityMaps(t *testing.T) {
	for name, want := range map[string]float64{"emaps-DE_2023_hourly.csv.gz": 3214670.7, "emaps-GB_2023_hourly-resaved.csv.gz": 1723555.4} {
		path := publicdata.Path(t, "carbon/"+name)
		files := &Files{Open: func(*config.Node) (*input.File, error) { return input.Read(path) }, Calendar: new(Calendar)}
		s, err := readSeries(carbonKey, config.NewScalar(path, input.Position{}), files)
		if err != nil {
			t.Fatal(err)
		} else if got := s.Integral(0, s.End()) / 3600; math.Abs(got-want) > 0.1 {
			t.Errorf("%s adds up to %v, want %v", name, got, want)
		}
	}
}
