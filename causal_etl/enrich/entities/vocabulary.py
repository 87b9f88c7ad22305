"""The English that linking companies and telling copies apart need to know."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEGAL_FORMS = _words("inc incorporated corp corporation co cos ltd limited plc llc lp ag sa se nv spa ab asa oyj gmbh")

# Last words that a name is the same without, and those that only headlines leave out.
WRAPPERS = _words("company companies group holding holdings com and")
TRADES = _words("""
    airlines brands chase communications enterprises entertainment foods industries interactive international
    laboratories mobil motor motors networks pharmaceuticals platforms sciences software stores systems technologies
    technology therapeutics wholesale
""")

COUNTRIES = _words("""
    america argentina australia austria belgium brazil britain canada chile china denmark europe finland france germany
    india indonesia ireland israel italy japan korea malaysia mexico norway poland portugal russia singapore spain
    sweden switzerland taiwan thailand turkey uk
""")

# Alone, these are not a company, though a listed one bears the name or begins with it.
EVERYDAY = COUNTRIES | _words("""
    acreage advanced advent agile air alarm align alliance allied american applied arch arena array arrival asia asian
    assure atlantic australian avenue aware ball bandwidth bank banner beam berkeley best better beyond big bill black
    blue boston british california canadian capital cargo cars catalyst central century charge chart chinese citizens
    city coffee cohen consolidated consumer context continental cool cooper core crane credit crown crypto dave design
    designer deutsche digital dollar dow dr driven east eastern electric elite employers energy equitable euro european
    exact express extreme fate federal financial first flex forward fossil freedom freight french friedman frontier gain
    gambling general german global gold golden graham great green greenland hawaiian health highway home hub hudson
    indian innovation insight inter international japanese jd joint lee lithium london marcus market match miller
    minerals monday montana morgan msci myers nasdaq national new news next nice north northern oil on outlook oxford
    pacific paid patrick phoenix plus pool popular post powell power premier priority progress public quantum reading
    real relief ross royal rush scientific sea security silicon silver solar sound south southern standard star state
    steel summit swiss team technical texas tim trade trump union unit united universal us wall washington west western
    white williams world yellow york
""")

# Capitalised because they open a sentence or describe a company, and no part of its name.
OPENERS = _words("""
    a after also although among an analysis analysts and as at automaker both but by carmaker chipmaker corrected
    despite drugmaker even exclusive for from however if in it its last lender like meanwhile of on refile retailer
    rival rivals shares since so still stock that the this though to today update when while why with yesterday yet
    monday tuesday wednesday thursday friday saturday sunday
""")

# What may follow a name with a capital and leave it the same name.
TITLES = _words("ceo cfo chief chairman president shares stock q1 q2 q3 q4 fy i")

# Nouns that, with no owner named, belong to the company under discussion, and the words that may open them.
ACCOUNTS = _words("""
    backlog bookings cash charge charges cost costs deliveries dividend earnings ebit ebitda eps expense expenses
    forecast guidance income loss losses margin margins orders outlook profit profitability profits results revenue
    revenues sales shares shipments stock turnover volume volumes
""")
QUALIFIERS = _words("""
    a adjusted advertising an annual basis billion cloud comparable consolidated decline decrease domestic drop fall
    first-quarter fiscal fourth-quarter full-year gross group growth higher in increase interest international jump
    like-for-like lower million net of online operating organic our passenger percent point product products quarterly
    rise same-store second-quarter segment selling service services store subscription the third-quarter total
    underlying unit
""")

# Words that make an effect about many companies, or about none.
MARKET_WIDE = _words("""
    airlines analysts automakers banks benchmark businesses carmakers companies competitors dow economy equities
    exporters firms ftse futures index indexes indices industry insurers investors lenders makers manufacturers miners
    nasdaq nikkei peers producers retailers rival rivals sector sectors stocks suppliers
""")
