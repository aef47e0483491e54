<articles>
  <article docid="0">
    <text>Floods closed two roads in Osaka on Monday. A new ferry will serve Osaka, Japan, from June.</text>
    <toponym><extractedName>Osaka</extractedName><type>Literal</type><start>27</start><end>32</end><geonamesID>1853909</geonamesID><latitude>34.69379</latitude><longitude>135.50107</longitude></toponym>
    <toponym><extractedName>Osaka</extractedName><type>Literal</type><start>67</start><end>72</end><geonamesID>1853909</geonamesID><latitude>34.69379</latitude><longitude>135.50107</longitude></toponym>
    <toponym><extractedName>Japan</extractedName><type>Literal</type><start>74</start><end>79</end><geonamesID>1861060</geonamesID><latitude>36.0</latitude><longitude>138.0</longitude></toponym>
  </article>
  <article docid="1">
    <text>The mayor of Lyon opened a bridge. Floods closed two roads in Lyon on Monday.</text>
    <toponym><extractedName>Lyon</extractedName><type>Literal</type><start>13</start><end>17</end><geonamesID>2996944</geonamesID><latitude>45.74906</latitude><longitude>4.84789</longitude></toponym>
    <toponym><extractedName>Lyon</extractedName><type>Literal</type><start>62</start><end>66</end><geonamesID>2996944</geonamesID><latitude>45.74906</latitude><longitude>4.84789</longitude></toponym>
  </article>
  <article docid="2">
    <text>Floods closed two roads in Pune on Monday. A new ferry will serve Pune, India, from June.</text>
    <toponym><extractedName>Pune</extractedName><type>Literal</type><start>27</start><end>31</end><geonamesID>1259229</geonamesID><latitude>18.51957</latitude><longitude>73.85535</longitude></toponym>
    <toponym><extractedName>Pune</extractedName><type>Literal</type><start>66</start><end>70</end><geonamesID>1259229</geonamesID><latitude>18.51957</latitude><longitude>73.85535</longitude></toponym>
    <toponym><extractedName>India</extractedName><type>Literal</type><start>72</start><end>77</end><geonamesID>1269750</geonamesID><latitude>20.0</latitude><longitude>77.0</longitude></toponym>
  </article>
  <article docid="3">
    <text>Floods closed two roads in Halifax on Monday. Prices rose in Canada last month.</text>
    <toponym><extractedName>Halifax</extractedName><type>Literal</type><start>27</start><end>34</end><geonamesID>6324729</geonamesID><latitude>44.64269</latitude><longitude>-63.57688</longitude></toponym>
    <toponym><extractedName>Canada</extractedName><type>Literal</type><start>61</start><end>67</end><geonamesID>6251999</geonamesID><latitude>60.0</latitude><longitude>-95.0</longitude></toponym>
  </article>
</articles>
