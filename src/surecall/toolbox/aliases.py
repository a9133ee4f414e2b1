"""Everyday names that the place data lacks. Keys are folded: no case, accents or punctuation."""

from surecall.toolbox.spelling import by_spelling

COUNTRY_NICKNAMES = by_spelling(
    {
        "AE": "uae, emirats",
        "CD": "drc, rdc, dr congo, republique democratique du congo",
        "CZ": "czech republic, republique tcheque",
        "GB": "uk, britain, great britain, grande bretagne",
        "KR": "korea, coree",
        "MM": "myanmar, burma, birmanie",
        "MU": "ile maurice",
        "NL": "holland, hollande",
        "PS": "palestine",
        "RE": "reunion, ile de la reunion",
        "TR": "turkey",
        "US": "us, usa, united states of america, etats unis d amerique",
    }
)

MAIN_CITY_OF_REGION = by_spelling(
    {
        "Ajaccio, FR": "corsica, corse",
        "Belfast, GB": "northern ireland, irlande du nord",
        "Brisbane, AU": "queensland",
        "Cagliari, IT": "sardinia, sardaigne",
        "Calgary, CA": "alberta, ab",
        "Cardiff, GB": "wales, pays de galles",
        "Denpasar, ID": "bali",
        "Edinburgh, GB": "scotland, ecosse",
        "Funchal, PT": "madeira, madere",
        "Halifax, CA": "nova scotia, nouvelle ecosse",
        "Heraklion, GR": "crete",
        "Hobart, AU": "tasmania, tasmanie",
        "Las Palmas de Gran Canaria, ES": "canary islands, canaries, iles canaries",
        "London, GB": "england, angleterre",
        "Los Angeles, US": "la",
        "New York City, US": "nyc, ny",
        "Palermo, IT": "sicily, sicile",
        "Palma, ES": "mallorca, majorca, majorque",
        "Panjim, IN": "goa",
        "Papeete, PF": "tahiti",
        "Ponta Delgada, PT": "azores, acores",
        "Québec, CA": "quebec, qc",
        "Sydney, AU": "new south wales, nsw",
        "Toronto, CA": "ontario, on",
        "Vancouver, CA": "british columbia, colombie britannique, bc",
        "Winnipeg, CA": "manitoba",
    }
)

US_STATES_IN_FRENCH = by_spelling(
    {
        "CA": "californie",
        "FL": "floride",
        "HI": "hawai",
        "LA": "louisiane",
        "NC": "caroline du nord",
        "ND": "dakota du nord",
        "NM": "nouveau mexique",
        "PA": "pennsylvanie",
        "SC": "caroline du sud",
        "SD": "dakota du sud",
        "VA": "virginie",
        "WV": "virginie occidentale",
    }
)

# People say "EST" all year round, so an abbreviation means its region's clock, summer time included.
ZONE_NICKNAMES = by_spelling(
    {
        "Africa/Johannesburg": "sast",
        "Africa/Lagos": "wat, west africa",
        "Africa/Nairobi": "eat, east africa",
        "America/Chicago": "cst, cdt, ct, central",
        "America/Denver": "mst, mdt, mt, mountain, rocheuses",
        "America/Los_Angeles": "pst, pdt, pt, pacific, pacifique",
        "America/New_York": "est, edt, et, eastern",
        "Asia/Kolkata": "ist",
        "Asia/Seoul": "kst",
        "Asia/Tokyo": "jst",
        "Australia/Sydney": "aest, aedt",
        "Europe/Athens": "eet, eest, eastern european",
        "Europe/Lisbon": "wet, western european",
        "Europe/London": "bst",
        "Europe/Moscow": "msk",
        "Europe/Paris": "cet, cest, central european, europe centrale",
        "UTC": "utc, gmt, z, zulu, greenwich mean, universal, temps universel",
    }
)
