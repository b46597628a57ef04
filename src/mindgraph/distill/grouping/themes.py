"""Plain names for what people chat about. Each has a few cues, matched by meaning and by their words."""

_THEMES = """
Cooking: recipe for dinner, cooking a meal; baking bread, cake, dough, oven;
    food ingredients, sauce, roast, fry; soup, stew, pasta, rice, meat, fish, eggs, dessert
Travel: trip itinerary, holiday, places to visit; flights, hotels, trains, visa, packing luggage
Fitness: gym workout, exercise, strength training; running, swimming, cycling, race training plan
Health: symptoms, pain, doctor, illness; medication, dose, side effects, blood test; diet, nutrition, vitamins
Wellbeing: anxiety, stress, therapy, mood; sleep, insomnia, meditation, burnout
Money: savings, budget, debt, credit card, bank; investing, stocks, pension, retirement; income tax return
Career: job interview, resume, CV, cover letter; salary negotiation, promotion, manager, resigning
Business: startup, pricing, customers, business plan; invoices, suppliers, bookkeeping, freelance clients
Marketing: marketing campaign, advertising, SEO, brand; social media posts, newsletter, audience
Office work: meeting agenda, minutes, presentation slides; email to a colleague, status report, deadline
Spreadsheets: Excel spreadsheet formula, cells, columns, pivot table
Programming: code, function, bug, error, exception, unit test; Python, Java, Rust, C++ script, compiler;
    git commit, branch, merge; loop, variable, array, dictionary, string, regex, recursion;
    pip, npm, import a module, library, async, threads
Web development: JavaScript, React component, frontend; CSS, HTML, web page layout; HTTP API endpoint, login
Databases: SQL query, database table, index, schema migration
Servers: Docker, Kubernetes, cloud deployment; Linux server, SSH, nginx, backups; network, DNS, VPN, firewall
Machine learning: neural network, training a model, dataset, classifier;
    language model, embeddings, fine-tuning
Gadgets: phone, laptop, tablet, battery, headphones; printer, wifi router, TV not working
Electronics: circuit, resistor, voltage, soldering, microcontroller, sensor
Maths: algebra, calculus, equation, proof, geometry; statistics, probability, regression, significance
Science: physics, energy, quantum, astronomy, planets; chemistry, reaction, molecules;
    biology, cells, genes, evolution
Studies: thesis, dissertation, supervisor, literature review, citations;
    exam revision, university course, essay
Teaching: lesson plan, classroom, pupils, worksheet, marking rubric
Languages: learning a foreign language, vocabulary, pronunciation; grammar, verb tense, translation
Writing: novel, chapter, character, plot, short story; poem, screenplay, editing prose, publishing
Books: book recommendations, reading, author, literature
Films and TV: movie, film, director, TV series, episode, what to watch
Music: playing an instrument, guitar, piano, practice; chords, scales, song, melody; album, band, mixing audio
Art and design: drawing, painting, sketch, watercolour; logo, font, colour palette, graphic design
Photography: camera, lens, exposure, photo editing
Crafts: knitting, sewing, crochet, yarn, fabric; woodworking, pottery, handmade
Games: video game, boss, level, console; board game, chess, cards, dice;
    Dungeons and Dragons, tabletop role-playing, players, NPC, spells
Sport: football, basketball, tennis, cricket, match, league, team
Outdoors: hiking, camping, tent, trail, climbing, fishing
Gardening: garden, plants, soil, seeds, pruning; growing vegetables, compost, lawn, houseplant leaves
Home improvement: DIY repair, drill, screws, shelves, wiring;
    plumbing, leak, tap, boiler, radiator, heating; renovation, tiles, painting walls, ceiling, flooring;
    bathroom, shower, kitchen fitting, builder
Housekeeping: cleaning, laundry, stains, decluttering
Housing: rent, landlord, tenancy, lease, deposit; buying a house, mortgage, estate agent, moving
Cars: car engine, brakes, tyres, mechanic; buying a used car, mileage, driving
Pets: dog, puppy training, vet; cat, kitten, litter, pet food; aquarium, rabbit
Parenting: baby, newborn, toddler, tantrums, nap; my child, kids, teenager, nursery, pregnancy
Relationships: dating, partner, argument, breakup, friendship
Celebrations: wedding, guests, venue, speech; birthday party, gift ideas
Style: clothes, outfit, shoes, what to wear; skincare, hair, makeup
Law: contract, legal rights, court, lawyer, claim
History: history, empire, ancient civilisation, medieval kings; war, revolution, historical causes
Politics and economics: election, government, policy, parliament; inflation, economy, trade
Philosophy and religion: philosophy, ethics, free will, consciousness; religion, scripture, prayer
"""
THEMES = {
    name: cues.split("; ")
    for name, cues in (line.split(": ") for line in _THEMES.replace("\n    ", " ").strip().splitlines())
}
